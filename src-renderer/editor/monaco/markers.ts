import { engines } from '#shared/engine.ts';
import type { Problem } from '../checks/problems.ts';
import { useProblems } from '../checks/store.ts';
import { editor, languages, MarkerSeverity } from './api.ts';
import { documentOf, type QueryDocument } from './document.ts';

export function underline(document: QueryDocument, owner: 'check' | 'run', problems: Problem[]): void {
  if (document.model.isDisposed()) return;
  const markers = problems.map((problem) => ({
    ...document.rangeOf(problem).toJSON(),
    message: problem.message,
    severity: problem.severity === 'error' ? MarkerSeverity.Error : MarkerSeverity.Warning,
  }));
  editor.setModelMarkers(document.model, owner, markers);
}

export function registerQuickFixes(): void {
  languages.registerCodeActionProvider([...engines], {
    provideCodeActions(model, range) {
      const document = documentOf(model);
      const actions = useProblems.getState().problems.flatMap(({ fix, ...problem }) => {
        if (!fix || !document?.rangeOf(problem).intersectRanges(range)) return [];
        const textEdit = { range: document.rangeOf(fix), text: fix.text };
        const edits = [{ resource: model.uri, versionId: model.getVersionId(), textEdit }];
        return [{ title: fix.title, kind: 'quickfix', isPreferred: true, edit: { edits } }];
      });
      return { actions, dispose() {} };
    },
  });
}
