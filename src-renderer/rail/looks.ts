import { CircleCheck, CircleDashed, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { Look } from '#shared/verdict-words.ts';
import type { Tone } from '../ui/index.ts';

export const looks: Record<Look, { icon: LucideIcon; tone: Tone }> = {
  passed: { icon: CircleCheck, tone: 'success' },
  objected: { icon: TriangleAlert, tone: 'warning' },
  'did-not-look': { icon: CircleDashed, tone: 'neutral' },
};
