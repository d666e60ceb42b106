#!/usr/bin/env bash
# Checks the Compose file with Compose, and the chart with a real Kubernetes API server on loopback.
# It builds no image and starts no container.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

tools="$cache/kubernetes-1.34"
if [[ ! -f "$tools/installed" ]]; then
    from_conda "$tools" kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm=4 etcd docker-compose openssl ||
        fail "this needs micromamba, to install Kubernetes, Helm and Compose from conda-forge"
    touch "$tools/installed"
fi
PATH="$tools/bin:$PATH"

work="$(mktemp -d)"
servers=()
finish() {
    # They hold nothing, and an API server takes a minute to stop gently.
    [[ ${#servers[@]} == 0 ]] || { kill -KILL "${servers[@]}" && wait; } 2>/dev/null || true
    rm -rf "$work"
}
trap finish EXIT
# So that nothing here can reach the user's own cluster.
export KUBECONFIG="$work/kubeconfig"

accepts() {
    "${@:2}" >"$work/said" 2>&1 || fail "$1: $(<"$work/said")"
    echo "accepted: $1"
}

# Takes what is wrong, the words that the refusal must hold, and a command.
rejects() {
    ! "${@:3}" >"$work/said" 2>&1 || fail "$1 was accepted"
    grep -qF "$2" "$work/said" || fail "$1 was rejected for another reason: $(<"$work/said")"
    echo "rejected: $1"
}

# Takes a sed script that spoils the file, or an empty one, and then changes to the environment.
compose() {
    sed "$1" deploy/compose.yaml |
        env POSTGRES_PASSWORD=a CLICKHOUSE_PASSWORD=b PLAYOUT_ADMIN_KEY=c "${@:2}" \
            docker-compose --project-directory deploy --file - config
}

# Takes a sed script that spoils the manifests, or an empty one, and then options for Helm.
chart() {
    helm template playout deploy/chart --kube-version 1.34.0 "${@:2}" | sed "$1" |
        kubectl apply --dry-run=server --validate=strict --warnings-as-errors --namespace playout -f - \
            --output "${output:-name}"
}

# Takes what must hold, the text that shows it, and a command that must print that text and no other.
prints() {
    local said
    said="$("${@:3}" 2>&1)" || fail "$1: $said"
    [[ "$said" == "$2" ]] || fail "$1: expected \"$2\", and found \"$said\""
    echo "holds: $1"
}

# Takes a JSONPath within a pod, and then options for Helm. Prints it for the API and then for the workers.
pods() {
    local each='{range .items[?(@.kind=="Deployment")].spec.template.spec}'
    output="jsonpath=$each$1;{end}" chart "" "${@:2}"
}

compose_probes() { compose "" | grep -o '127.0.0.1:8080/[a-z]*' | cut -d/ -f2 | paste -sd' '; }

# Prints the first free port from the given one on. Keep below 32768: the system hands higher ports to other
# programs, which could take this one before its server listens.
free_port() {
    local port=$1
    until python3 -c "import socket; socket.create_server(('127.0.0.1', $port))" 2>/dev/null; do
        ((++port < $1 + 100)) || fail "there is no free port near $1"
    done
    echo "$port"
}

start_kubernetes() {
    local store peer port token
    store="http://127.0.0.1:$(free_port 23100)"
    peer="http://127.0.0.1:$(free_port 23200)"
    port="$(free_port 23300)"
    token="$(openssl rand -hex 16)"
    echo "$token,validator,1,system:masters" >"$work/tokens"
    openssl genrsa -out "$work/accounts.key" 2048 2>/dev/null

    etcd --data-dir "$work/etcd" --listen-client-urls "$store" --advertise-client-urls "$store" \
        --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" \
        >"$work/etcd.log" 2>&1 &
    servers+=($!)
    kube-apiserver --etcd-servers "$store" --cert-dir "$work" --bind-address 127.0.0.1 --secure-port "$port" \
        --advertise-address 127.0.0.1 --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
        --token-auth-file "$work/tokens" --authorization-mode RBAC --service-account-issuer validator \
        --service-account-key-file "$work/accounts.key" --service-account-signing-key-file "$work/accounts.key" \
        >"$work/kubernetes.log" 2>&1 &
    servers+=($!)

    cat >"$KUBECONFIG" <<CONFIG
clusters: [{ name: local, cluster: { server: "https://127.0.0.1:$port", certificate-authority: apiserver.crt } }]
users: [{ name: local, user: { token: "$token" } }]
contexts: [{ name: local, context: { cluster: local, user: local } }]
current-context: local
CONFIG
    chmod 600 "$KUBECONFIG"
    export KUBECACHEDIR="$work/cache" NO_PROXY=127.0.0.1
    local deadline=$((SECONDS + 120))
    until kubectl get --raw /readyz >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "Kubernetes did not start: $(tail -n 5 "$work"/*.log)"
        sleep 1
    done
    kubectl apply -f deploy/keda-stand-ins.yaml
    kubectl wait --for condition=Established -f deploy/keda-stand-ins.yaml
    kubectl create namespace playout
    # Of a Deployment, Kubernetes only warns that its pods would be refused.
    kubectl label namespace playout pod-security.kubernetes.io/warn=restricted
}

accepts "the Compose file" compose ""
rejects "a misspelt Compose field" stop_grace_perod compose s/stop_grace_period/stop_grace_perod/
rejects "Compose without an admin key" PLAYOUT_ADMIN_KEY compose "" PLAYOUT_ADMIN_KEY=

prints "Compose probes the API and the workers" "ready live" compose_probes

start_kubernetes >/dev/null
accepts "the chart, by Helm's lint" helm lint --strict --kube-version 1.34.0 deploy/chart
accepts "the chart" chart ""
accepts "the chart with fixed workers and every option" chart "" --set worker.autoscaling.enabled=false \
    --set-json 'settings={"PLAYOUT_RATE_LIMIT": 1000000, "PLAYOUT_CURRENCY": "EUR"}' \
    --set-json 'image.pullSecrets=[{"name": "pull"}]' --set-json 'worker.tolerations=[{"operator": "Exists"}]' \
    --set worker.nodeSelector.pool=spot --set api.podAnnotations.team=trading --set api.service.type=NodePort
prints "both kinds of pod have both probes" "/ready /live;/ready /live;" \
    pods '{.containers[0].readinessProbe.httpGet.path} {.containers[0].livenessProbe.httpGet.path}'
prints "both listen on the port that is probed" "--listen=0.0.0.0:8080 8080;--listen=0.0.0.0:8080 8080;" \
    pods '{.containers[0].args[1]} {.containers[0].ports[0].containerPort}'

trusted='{.containers[0].env[?(@.name=="SSL_CERT_DIR")].value}'
mounted='{.containers[0].volumeMounts[0].mountPath} {.volumes[0].*.items[0].key}'
with_ca="/etc/ssl/certs:/etc/playout/ca /etc/playout/ca root.pem ours;"
prints "a CA in a Secret is trusted beside the system's" "$with_ca$with_ca" \
    pods "$trusted $mounted {.volumes[0].secret.secretName}" --set privateCa.secret=ours,privateCa.key=root.pem
prints "a CA in a ConfigMap is trusted beside the system's" "$with_ca$with_ca" \
    pods "$trusted $mounted {.volumes[0].configMap.name}" --set privateCa.configMap=ours,privateCa.key=root.pem
prints "with no private CA, the system's roots are left alone" ";;" pods "$trusted{.volumes}"
rejects "a CA from two places" privateCa chart "" --set privateCa.secret=a,privateCa.configMap=b,privateCa.key=c
rejects "a CA with no key" privateCa chart "" --set privateCa.secret=a
rejects "a misspelt Kubernetes field" readinesProbe chart s/readinessProbe/readinesProbe/
rejects "a misspelt KEDA field" maxReplicasCount chart s/maxReplicaCount/maxReplicasCount/
rejects "a misspelt value" thread chart "" --set worker.thread=8
rejects "a secret among the settings" PLAYOUT_ADMIN_KEY chart "" --set settings.PLAYOUT_ADMIN_KEY=x
rejects "a pod that may run as root" PodSecurity chart /runAsNonRoot/d
