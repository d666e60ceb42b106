-- A row's whole numbers, packed as host/clickhouse/src/packed.rs describes. Rows from before have `int8`, `int16` or
-- `int32` in its place. ZSTD would save a tenth of the space, but decoding it would be a third of a read's time.
ALTER TABLE outcomes_large
ADD COLUMN IF NOT EXISTS packed Array(UInt64) CODEC(LZ4);

ALTER TABLE outcomes_small
ADD COLUMN IF NOT EXISTS packed Array(UInt64) CODEC(LZ4);

ALTER TABLE outcomes_all
ADD COLUMN IF NOT EXISTS packed Array(UInt64);

-- The rows of both tables, with their whole numbers in `wholes` however they are stored. An absent one is
-- -2147483648. No lambda here names an array of a row's length, which ClickHouse would copy for each element.
CREATE OR REPLACE VIEW outcome_chunks SQL SECURITY DEFINER AS
WITH
    packed[1] AS worlds,
    greatest(packed[2], 1) AS bits,
    toInt64(packed[3]) AS base,
    packed[4] AS absent_codes,
    packed[5] AS common,
    packed[6] AS mask_words,
    arraySlice(packed, 7, mask_words) AS mask,
    arraySlice(packed, 7 + mask_words) AS words,
    arrayFlatten(arrayMap(
        (word, index) -> arrayMap(bit -> toInt64(64 * index + bit), bitPositionsToArray(word)),
        mask, range(length(mask)))) AS masked_worlds,
    arrayFlatten(arrayMap(
        layer -> arrayMap(word -> bitAnd(bitShiftRight(word, layer * bits), bitShiftLeft(toUInt64(1), bits) - 1), words),
        range(toUInt64(intDiv(64, bits))))) AS layers,
    arraySlice(layers, 1, if(mask_words = 0, worlds, length(masked_worlds))) AS codes,
    arrayPopFront(arrayDifference(arrayPushFront(masked_worlds, -1))) AS steps,
    -- Each code comes after as many common ones as the mask skips.
    arrayFlatten(arrayMap(
        (code, step) -> arrayResize([toUInt64(code)], -step, common),
        codes, arrayResize(steps, length(codes), 1))) AS up_to_last_code
SELECT
    run_id, attempt, context, context_kind, outcome, first_world, scale,
    arrayConcat(
        arrayMap(v -> if(v = -128, -2147483648, toInt32(v)), int8),
        arrayMap(v -> if(v = -32768, -2147483648, toInt32(v)), int16),
        int32,
        arrayMap(
            code -> if(code < absent_codes, -2147483648, toInt32(base + toInt64(code))),
            arrayResize(up_to_last_code, worlds, common))) AS wholes,
    float64
FROM outcomes_all;

CREATE OR REPLACE VIEW outcome_values SQL SECURITY DEFINER AS
SELECT
    run_id,
    context,
    outcome,
    any(context_kind) AS kind,
    arrayFlatten(arraySort((chunk, first) -> first, groupArray(arrayConcat(
        arrayMap(v -> if(v = -2147483648, nan, v / intExp10(scale)), wholes),
        float64)), groupArray(first_world))) AS values
FROM outcome_chunks
WHERE attempt IN (SELECT attempt FROM commits)
GROUP BY run_id, context, outcome
SETTINGS optimize_aggregation_in_order = 1;
