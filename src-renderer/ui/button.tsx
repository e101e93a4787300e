import type { LucideIcon } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { Button as AriaButton, type ButtonProps as AriaProps, Tooltip, TooltipTrigger } from 'react-aria-components';
import { Kbd } from './badge.tsx';
import styles from './button.module.css';
import { classes } from './classes.ts';
import { Spinner } from './spinner.tsx';

interface CommonProps extends Omit<AriaProps, 'children' | 'className'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md';
  /** Shown only: the command of the same shortcut handles the key. */
  shortcut?: string;
  className?: string;
  ref?: Ref<HTMLButtonElement>;
}

/** React Aria's own pending state leaves an announcement behind that points at the button, which may be gone. */
function whilePending({ isPending, ...props }: Omit<AriaProps, 'children'>): Omit<AriaProps, 'children'> {
  return isPending ? { ...props, type: 'button', onPress: undefined, 'aria-disabled': true } : props;
}

interface ButtonProps extends CommonProps {
  icon?: LucideIcon;
  children: ReactNode;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  shortcut,
  className,
  children,
  ...props
}: ButtonProps) {
  return (
    <AriaButton {...whilePending(props)} className={classes(styles.button, styles[variant], styles[size], className)}>
      {props.isPending ? <Spinner /> : Icon && <Icon />}
      {children}
      {shortcut && <Kbd shortcut={shortcut} />}
    </AriaButton>
  );
}

interface IconButtonProps extends CommonProps {
  icon: LucideIcon;
  /** The accessible name and the tooltip. */
  label: string;
  /** Makes it a toggle. */
  isActive?: boolean;
}

export function IconButton({
  variant = 'ghost',
  size = 'sm',
  icon: Icon,
  label,
  shortcut,
  isActive,
  className,
  ...props
}: IconButtonProps) {
  return (
    <TooltipTrigger delay={500} closeDelay={0}>
      <AriaButton
        {...whilePending(props)}
        aria-label={label}
        aria-pressed={isActive}
        className={classes(styles.button, styles.square, styles[variant], styles[size], className)}
      >
        {props.isPending ? <Spinner /> : <Icon />}
      </AriaButton>
      <Tooltip className={styles.tooltip} placement="bottom" offset={6}>
        {label}
        {shortcut && <Kbd shortcut={shortcut} />}
      </Tooltip>
    </TooltipTrigger>
  );
}
