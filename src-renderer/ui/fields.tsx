import { ChevronsUpDown, type LucideIcon, Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { classes } from './classes.ts';
import styles from './fields.module.css';

interface FieldProps {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  description?: ReactNode;
  error?: string;
  /** Beside the control, such as a Browse button. */
  action?: ReactNode;
  className?: string;
}

type Native<Tag extends 'input' | 'textarea' | 'select'> = Omit<ComponentProps<Tag>, 'onChange' | 'value'>;

/** Splits a field's props into those of its control and a function that frames the control with its label. */
function useField<Rest>({ label, hideLabel, description, error, action, className, ...rest }: FieldProps & Rest) {
  const id = useId();
  const note = error ?? description;
  const control = { ...rest, id, 'aria-invalid': Boolean(error), 'aria-describedby': note ? `${id}-note` : undefined };
  const frame = (element: ReactNode) => (
    <div className={classes(styles.field, className)}>
      <label htmlFor={id} className={hideLabel ? 'visually-hidden' : styles.label}>
        {label}
      </label>
      <div className={styles.control}>
        {element}
        {action}
      </div>
      {note && (
        <p id={`${id}-note`} className={classes(styles.note, error && styles.error)}>
          {note}
        </p>
      )}
    </div>
  );
  return { control, frame };
}

interface TextProps extends FieldProps {
  value: string;
  onChange: (value: string) => void;
  mono?: boolean;
}

export function TextField({
  onChange,
  mono,
  icon: Icon,
  ...props
}: TextProps & Native<'input'> & { icon?: LucideIcon }) {
  const { control, frame } = useField(props);
  return frame(
    <>
      {Icon && <Icon className={styles.leading} />}
      <input
        spellCheck={false}
        autoComplete="off"
        {...control}
        className={classes(styles.input, mono && styles.mono)}
        onChange={(event) => onChange(event.target.value)}
      />
    </>,
  );
}

export function SearchField(props: TextProps & Native<'input'>) {
  return <TextField type="search" icon={Search} hideLabel placeholder={props.label} {...props} />;
}

export function TextArea({ onChange, mono, ...props }: TextProps & Native<'textarea'>) {
  const { control, frame } = useField(props);
  return frame(
    <textarea
      spellCheck={false}
      {...control}
      className={classes(styles.input, styles.area, mono && styles.mono)}
      onChange={(event) => onChange(event.target.value)}
    />,
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
}

interface SelectProps<Value extends string> extends FieldProps, Native<'select'> {
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({ options, onChange, ...props }: SelectProps<Value>) {
  const { control, frame } = useField(props);
  return frame(
    <span className={styles.select}>
      <select {...control} className={styles.input} onChange={(event) => onChange(event.target.value as Value)}>
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronsUpDown />
    </span>,
  );
}

interface ToggleProps extends Omit<Native<'input'>, 'children'> {
  checked: boolean;
  onChange: (checked: boolean) => void;
  description?: ReactNode;
  children?: ReactNode;
}

export function Checkbox({ onChange, description, children, className, ...props }: ToggleProps) {
  const id = useId();
  return (
    <div className={classes(styles.toggle, className)}>
      <input
        {...props}
        id={id}
        type="checkbox"
        aria-describedby={description ? `${id}-note` : undefined}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children && <label htmlFor={id}>{children}</label>}
      {description && (
        <p id={`${id}-note`} className={styles.note}>
          {description}
        </p>
      )}
    </div>
  );
}

export function Switch(props: ToggleProps) {
  return <Checkbox {...props} role="switch" />;
}
