import { Check, type LucideIcon } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover, type PopoverProps, Separator } from 'react-aria-components';
import { create } from 'zustand';
import { Kbd } from './badge.tsx';
import styles from './menu.module.css';
import { attempt } from './toast.tsx';

export interface MenuAction {
  title: string;
  icon?: LucideIcon;
  /** Shown in place of an icon. */
  mark?: ReactNode;
  /** Quiet text after the title. */
  detail?: string;
  shortcut?: string;
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  /** A failure is shown to the person. */
  run: () => unknown;
}

export type MenuEntry = MenuAction | 'separator';

function Item({ action }: { action: MenuAction }) {
  const { title, icon: Icon, mark, detail, shortcut, checked, danger, disabled, run } = action;
  return (
    <MenuItem
      className={styles.item}
      data-danger={danger}
      textValue={title}
      isDisabled={disabled}
      onAction={() => attempt(run)}
    >
      <span className={styles.mark}>{Icon ? <Icon /> : mark}</span>
      <span className="truncate">{title}</span>
      <span className={styles.detail}>
        {detail}
        {shortcut && <Kbd shortcut={shortcut} />}
        {checked && <Check role="img" aria-label="current" />}
      </span>
    </MenuItem>
  );
}

interface ListProps {
  label: string;
  /** A function is called when the menu opens. */
  items: MenuEntry[] | (() => MenuEntry[]);
  onClose?: () => void;
}

function List({ label, items, onClose }: ListProps) {
  const entries = typeof items === 'function' ? items() : items;
  return (
    <AriaMenu aria-label={label} className={styles.menu} autoFocus onClose={onClose}>
      {entries.map((entry, index) =>
        entry === 'separator' ? (
          <Separator key={index} className={styles.separator} />
        ) : (
          <Item key={index} action={entry} />
        ),
      )}
    </AriaMenu>
  );
}

interface MenuProps extends Omit<ListProps, 'onClose'> {
  placement?: PopoverProps['placement'];
  /** The Button or IconButton that opens it. */
  children: ReactNode;
}

export function Menu({ label, items, placement = 'bottom start', children }: MenuProps) {
  return (
    <MenuTrigger>
      {children}
      <Popover className={styles.popover} placement={placement} offset={4}>
        <List label={label} items={items} />
      </Popover>
    </MenuTrigger>
  );
}

const useContextMenu = create<{ open?: { left: number; top: number; items: MenuEntry[] } }>(() => ({}));
const closeContextMenu = () => useContextMenu.setState({ open: undefined });

export function openContextMenu(
  at: { clientX: number; clientY: number; preventDefault?: () => void },
  items: MenuEntry[],
): void {
  at.preventDefault?.();
  useContextMenu.setState({ open: { left: at.clientX, top: at.clientY, items } });
}

export function ContextMenuHost() {
  const { open } = useContextMenu();
  const anchor = useRef<HTMLDivElement>(null);
  if (!open) return null;
  return (
    <>
      <div ref={anchor} style={{ position: 'fixed', left: open.left, top: open.top }} />
      <Popover
        aria-label="Actions"
        className={styles.popover}
        triggerRef={anchor}
        placement="bottom start"
        offset={2}
        isOpen
        onOpenChange={closeContextMenu}
      >
        <List label="Actions" items={open.items} onClose={closeContextMenu} />
      </Popover>
    </>
  );
}
