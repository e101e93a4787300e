import type { Inventory } from '#shared/inventory.ts';
import type { FieldsCheck } from '#shared/verdict.ts';

export function checkFields(_text: string, _inventory: Inventory): FieldsCheck {
  return { kind: 'not-checked', why: 'Field paths were not followed.' };
}
