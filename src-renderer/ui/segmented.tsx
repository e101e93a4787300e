import type { LucideIcon } from 'lucide-react';
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';
import { classes } from './classes.ts';
import type { Option } from './fields.tsx';
import styles from './segmented.module.css';

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (Option<Value> & { icon?: LucideIcon; isDisabled?: boolean })[];
  onChange: (value: Value) => void;
  className?: string;
}

/** One choice among a few. Each option has the role `radio`. */
export function Segmented<Value extends string>({ label, value, options, onChange, className }: SegmentedProps<Value>) {
  return (
    <ToggleButtonGroup
      aria-label={label}
      className={classes(styles.group, className)}
      disallowEmptySelection
      selectedKeys={[value]}
    >
      {options.map(({ icon: Icon, ...option }) => (
        <ToggleButton
          key={option.value}
          id={option.value}
          className={styles.segment}
          isDisabled={option.isDisabled}
          onPress={() => onChange(option.value)}
        >
          {Icon && <Icon />}
          {option.label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
