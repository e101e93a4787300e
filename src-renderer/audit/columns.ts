import type { AuditRow } from '#shared/audit.ts';
import type { Column, Row } from '#shared/result.ts';

/** Swedish dates read as ISO ones do. */
const localTime = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });

const fields: [name: string, kind: Column['kind'], value: (call: AuditRow) => string | number | boolean | null][] = [
  ['Time', 'temporal', (call) => localTime.format(new Date(call.occurred_at))],
  ['Outcome', 'text', (call) => call.outcome],
  ['Mode', 'text', (call) => call.mode],
  ['Connection', 'text', (call) => call.server_name],
  ['Statement', 'text', (call) => call.sql],
  ['Rows', 'number', (call) => call.row_count],
  ['ms', 'number', (call) => call.elapsed_ms],
  ['Tool', 'text', (call) => call.tool],
  ['Error', 'text', (call) => call.error_message],
  ['Reason', 'text', (call) => call.reason],
  ['Cut short', 'boolean', (call) => call.truncated],
  ['Who', 'text', (call) => call.user_sub],
  ['Email', 'text', (call) => call.user_email],
  ['Groups', 'text', (call) => call.groups.join(', ') || null],
  ['Client', 'text', (call) => call.agent_client],
  ['Address', 'text', (call) => call.ip],
  ['Engine', 'text', (call) => call.db_type],
  ['Database', 'text', (call) => call.database_name],
  ['Request', 'text', (call) => call.request_id],
];

export const auditColumns: Column[] = fields.map(([name, kind]) => ({ name, kind, type: '' }));
export const outcomeColumn = fields.findIndex(([name]) => name === 'Outcome');
export const statementColumn = fields.findIndex(([name]) => name === 'Statement');
export const auditCells = (call: AuditRow): Row => fields.map(([, , value]) => String(value(call) ?? ''));
