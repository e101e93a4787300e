import { CandorError } from '#shared/errors.ts';
import { wordSet } from '#shared/sql/tokens.ts';

/** Volatile only because their answer changes. They change nothing, and read no file. */
const harmlessVolatile = wordSet(`
  random random_normal array_sample array_shuffle gen_random_uuid uuidv4 uuidv7 uuid_generate_v1 uuid_generate_v1mc
  uuid_generate_v4 clock_timestamp timeofday current_query
  pg_relation_size pg_table_size pg_indexes_size pg_total_relation_size pg_database_size pg_tablespace_size
  pg_partition_tree pg_partition_ancestors pg_sequence_last_value pg_lock_status pg_blocking_pids pg_jit_available
  pg_is_in_recovery pg_current_wal_lsn pg_current_wal_flush_lsn pg_current_wal_insert_lsn pg_last_wal_receive_lsn
  pg_last_wal_replay_lsn pg_last_xact_replay_timestamp pg_stat_statements pg_stat_statements_info`);

/** Labelled STABLE, yet they run a query that is given as text or by name, or use up a transaction id. */
const mislabelled =
  /^((table|schema|database|query|cursor)_to_xml.*|crosstab\d?|connectby|xpath_table|txid_current|pg_current_xact_id)$/;

/** These hold password hashes and connection strings, or show the server's files. */
export const secretRelations = wordSet(`
  pg_authid pg_shadow pg_user_mapping pg_user_mappings _pg_user_mappings user_mapping_options pg_subscription
  pg_file_settings pg_hba_file_rules pg_ident_file_mappings`);

/** These hold samples of any column's values, or statements that may quote them. */
export const sampleHolders = wordSet(`
  pg_statistic pg_statistic_ext_data pg_stats pg_stats_ext pg_stats_ext_exprs
  pg_stat_activity pg_stat_get_activity pg_stat_get_backend_activity pg_stat_statements`);

/** A function's own SET clause may change these. Others, such as `role`, would change what its body means or may do. */
export const harmlessSettings = /^(search_path|work_mem|jit|timezone|datestyle|enable_\w+|client_min_messages)=/i;

/** For a function whose body cannot be read: the label is all there is to go by. */
export function mayHaveEffects(name: string, volatile: boolean): boolean {
  return mislabelled.test(name) || (volatile && !harmlessVolatile.has(name));
}

/** `via` names the view or function through which the statement reaches the thing refused. */
export function refusal(reason: string, via?: string, hint?: string): CandorError {
  return new CandorError('forbidden_sql', via ? `${reason} The statement reaches it through ${via}.` : reason, {
    hint:
      hint ?? 'Rewrite the read without it, or run it yourself in the editor on a connection that is not read-only.',
  });
}
