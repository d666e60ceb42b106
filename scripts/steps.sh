# shellcheck shell=bash
# Runs named steps, in turn or side by side, and prints how long each took.

started_steps=()

# Takes a name and a command. The command stops at its first error, as a script does.
step() {
    local start=$SECONDS status=0
    (
        set -e
        "${@:2}"
    ) &
    wait $! || status=$?
    if [[ $status == 0 ]]; then
        echo "== $1: $((SECONDS - start)) s"
    else
        echo "== $1: FAILED after $((SECONDS - start)) s"
    fi
    return $status
}

# Runs Rust tests, and if any fails, repeats its panic. Cargo goes on to other tests, which would bury it.
repeating_panics() {
    local log status=0
    log="$(mktemp)"
    "$@" | tee "$log" || status=$?
    [[ $status == 0 ]] || grep -A 6 ' panicked at ' "$log" || true
    rm "$log"
    return $status
}

# Starts a step in the background. Its output is kept for finish_steps, so that steps do not interleave.
start_step() {
    local log
    log="$(mktemp)"
    step "$@" >"$log" 2>&1 &
    started_steps+=("$! $log")
}

# Waits for every step that was started, prints their output, and fails if any did.
# A failed step comes last, since a long log is read, and often kept, from its end.
finish_steps() {
    local started log passed=() failed=()
    for started in "${started_steps[@]}"; do
        log="${started#* }"
        if wait "${started%% *}"; then passed+=("$log"); else failed+=("$log"); fi
    done
    started_steps=()
    for log in "${passed[@]}" "${failed[@]}"; do
        cat "$log"
        rm "$log"
    done
    [[ ${#failed[@]} == 0 ]]
}
