import fuzzysort from 'fuzzysort';
import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { Dialog, Modal, ModalOverlay } from 'react-aria-components';
import dialogStyles from '../ui/dialog.module.css';
import { formatCount, Kbd, type MenuAction, showDialog } from '../ui/index.ts';
import styles from './picker.module.css';

const LISTED_PER_GROUP = 50;

export interface ChoiceGroup {
  title: string;
  choices: MenuAction[];
  /** How many are listed before anything is typed. */
  preview?: number;
}

interface Match {
  choice: MenuAction;
  label: ReactNode;
}

function search({ title, choices, preview = LISTED_PER_GROUP }: ChoiceGroup, text: string) {
  if (!text) {
    const matches = choices.slice(0, preview).map((choice): Match => ({ choice, label: choice.title }));
    return { title, matches, total: choices.length, score: 0 };
  }
  const found = fuzzysort.go(text, choices, { key: 'title', limit: LISTED_PER_GROUP, threshold: 0.25 });
  const matches = found.map((result): Match => ({
    choice: result.obj,
    label: result.highlight((part, index) => <mark key={index}>{part}</mark>),
  }));
  return { title, matches, total: found.total, score: found[0]?.score ?? 0 };
}

const revealOption = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });

interface Props {
  prompt: string;
  groups: ChoiceGroup[];
  close: (choice?: MenuAction) => void;
}

function Picker({ prompt, groups, close }: Props) {
  const [text, setText] = useState('');
  const [current, setCurrent] = useState(0);
  const found = useMemo(() => {
    const searched = groups.map((group) => search(group, text.trim()));
    return searched.filter(({ matches }) => matches.length > 0).toSorted((a, b) => b.score - a.score);
  }, [groups, text]);
  const listed = found.flatMap(({ matches }) => matches);

  function onKeyDown(event: KeyboardEvent) {
    if (listed.length === 0 || event.nativeEvent.isComposing) return;
    if (event.key === 'ArrowDown') setCurrent((current + 1) % listed.length);
    else if (event.key === 'ArrowUp') setCurrent((current || listed.length) - 1);
    else if (event.key === 'Enter') close(listed[current]?.choice);
    else return;
    event.preventDefault();
  }

  function option(match: Match) {
    const index = listed.indexOf(match);
    const { icon: Icon, mark, detail, shortcut } = match.choice;
    return (
      <div
        key={index}
        id={`choice-${index}`}
        role="option"
        aria-selected={index === current}
        ref={index === current ? revealOption : undefined}
        onPointerMove={() => setCurrent(index)}
        onClick={() => close(match.choice)}
      >
        {Icon ? <Icon /> : (mark ?? <i />)}
        <span className="truncate">{match.label}</span>
        <small className="truncate">{detail}</small>
        {shortcut && <Kbd shortcut={shortcut} />}
      </div>
    );
  }

  return (
    <ModalOverlay className={dialogStyles.backdrop} isOpen isDismissable onOpenChange={() => close()}>
      <Modal className={dialogStyles.modal}>
        <Dialog className={styles.picker} aria-label={prompt}>
          <label>
            <Search />
            <input
              role="combobox"
              aria-label={prompt}
              aria-expanded={listed.length > 0}
              aria-controls="choices"
              aria-activedescendant={listed.length > 0 ? `choice-${current}` : undefined}
              placeholder={`${prompt}…`}
              autoFocus
              spellCheck={false}
              value={text}
              onKeyDown={onKeyDown}
              onChange={({ target }) => {
                setText(target.value);
                setCurrent(0);
              }}
            />
          </label>
          <div id="choices" role="listbox" aria-label="Choices" hidden={listed.length === 0}>
            {found.map(({ title, matches, total }) => (
              <div key={title} role="group" aria-label={title}>
                <p aria-hidden>
                  {title}
                  {total > matches.length && <span>{`${matches.length} of ${formatCount(total)}`}</span>}
                </p>
                {matches.map(option)}
              </div>
            ))}
          </div>
          {listed.length === 0 && <output>Nothing matches.</output>}
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

/** Lets the person search the choices, and runs the one they take. */
export async function pick(prompt: string, groups: ChoiceGroup[]): Promise<void> {
  const choice = await showDialog<MenuAction>((close) => <Picker prompt={prompt} groups={groups} close={close} />);
  // The dialog gives the focus back in the next frame, and the choice may want to move it.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  await choice?.run();
}
