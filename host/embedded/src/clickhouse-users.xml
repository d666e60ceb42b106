<!-- Playout writes this file at every start. -->
<clickhouse>
    <profiles>
        <default/>
        <analyst>
            <readonly>2</readonly>
            <max_memory_usage>2147483648</max_memory_usage>
            <constraints>
                <max_memory_usage><min>1</min><max>2147483648</max></max_memory_usage>
            </constraints>
        </analyst>
    </profiles>
    <quotas><default/></quotas>
    <users>
        <!-- The launcher logs in as this user, with no password, so it can read nothing. -->
        <default>
            <password/>
            <networks><ip>127.0.0.1</ip><ip>::1</ip></networks>
            <grants>
                <query>GRANT SYSTEM LISTEN ON *.*</query>
                <query>GRANT SYSTEM JEMALLOC ON *.*</query>
                <query>GRANT SELECT ON system.numbers</query>
            </grants>
        </default>
        <playout>
            <password_sha256_hex>{playout}</password_sha256_hex>
            <networks><ip>127.0.0.1</ip></networks>
        </playout>
        <analyst>
            <password_sha256_hex>{analyst}</password_sha256_hex>
            <networks><ip>127.0.0.1</ip></networks>
            <profile>analyst</profile>
            <grants>
                <query>GRANT SELECT ON playout.outcome_values</query>
                <query>GRANT SELECT ON playout.game_outcome_context</query>
                <query>GRANT SELECT ON playout.season_outcome_context</query>
                <query>GRANT SELECT ON playout.play_by_play*</query>
            </grants>
        </analyst>
    </users>
</clickhouse>
