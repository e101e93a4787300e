import { ChartColumn } from 'lucide-react';
import type { Feature } from '../app/feature.ts';
import { lazyView } from '../ui/index.ts';

export const feature: Feature = {
  resultViews: [
    {
      id: 'chart',
      title: 'Chart',
      icon: ChartColumn,
      View: lazyView(async () => (await import('./result-chart.tsx')).ResultChart),
    },
  ],
};
