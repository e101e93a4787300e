import type { Outline } from './outline.ts';
import { foldCase, unquote, wordSet } from './tokens.ts';

/** These only report, with or without an argument. */
export const inspectingPragmas = wordSet(`
  table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check
  integrity_check quick_check database_list collation_list function_list module_list pragma_list compile_options
  show show_tables show_tables_expanded show_databases database_size storage_info version platform`);

/** These report a setting, and change it when given an argument. */
export const settingPragmas = wordSet(`
  application_id auto_vacuum automatic_index busy_timeout cache_size data_version encoding foreign_keys freelist_count
  journal_mode max_page_count page_count page_size query_only recursive_triggers schema_version synchronous
  temp_store user_version`);

export function pragmaOnlyReads(outline: Outline, at: number): boolean {
  const { parts, next } = outline.dottedName(at + 1);
  const last = parts.at(-1);
  const name = last ? foldCase(unquote(last)) : '';
  return inspectingPragmas.has(name) || (settingPragmas.has(name) && next === outline.tokens.length);
}
