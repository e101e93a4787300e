import type { Element, ElementContent, Root } from 'hast';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import styles from './model-text.module.css';

/** An address can carry rows out of the machine, so none is ever fetched or followed: it is shown as text. */
const components: Components = {
  img: ({ alt }) => <>[image not loaded{alt && `: ${alt}`}]</>,
  a: ({ children, href }) => (
    <>
      {children}
      {href && typeof children === 'string' && href.endsWith(children) ? '' : ` (${href})`}
    </>
  ),
};

const literally = (text: string) => text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);

/** Wraps each of `figures` in `<mark>`, unless it is only part of a longer number. */
function markFigures(figures: string[]) {
  const pattern = new RegExp(String.raw`(?<!\d[.,]?)(${figures.map(literally).join('|')})(?![.,]?\d)`);
  return function mark(parent: Root | Element): void {
    parent.children = (parent.children as ElementContent[]).flatMap((node): ElementContent[] => {
      if (node.type === 'element') mark(node);
      if (node.type !== 'text') return [node];
      return node.value.split(pattern).map((value, index) => {
        const text = { type: 'text', value } as const;
        return index % 2 === 0 ? text : { type: 'element', tagName: 'mark', properties: {}, children: [text] };
      });
    });
  };
}

/** What a model wrote, with `marks` pointed out in it. Raw HTML stays text, and a lone `~` means "about". */
export function ModelText({ text, marks = [] }: { text: string; marks?: string[] }) {
  return (
    <div className={styles.text}>
      <ReactMarkdown
        components={components}
        remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
        rehypePlugins={marks.length > 0 ? [[markFigures, marks]] : []}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
}
