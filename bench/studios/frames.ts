/**
 * The time from the input event that `act` causes to the end of the first frame in which an element matches.
 * `text` is a regular expression's source.
 */
export async function inputToFrame(page, act: () => Promise<unknown>, selector: string, text: string): Promise<number> {
  await page.evaluate(
    ([wanted, source]) => {
      const pattern = new RegExp(source);
      let began;
      const note = (event) => void (['Control', 'Meta'].includes(event.key) || (began ??= event.timeStamp));
      for (const type of ['keydown', 'mousedown']) addEventListener(type, note, true);
      globalThis.measured = new Promise((resolve) => {
        const look = () => {
          const isShown =
            began && [...document.querySelectorAll(wanted)].some((node) => pattern.test(node.textContent.trim()));
          if (isShown) setTimeout(() => resolve(performance.now() - began));
          else requestAnimationFrame(look);
        };
        look();
      });
    },
    [selector, text],
  );
  await act();
  return page.evaluate(() => globalThis.measured);
}

/** Resolves in the first frame in which an element matches. */
export const shown = (page, selector: string, text = '') =>
  page.waitForFunction(
    ([wanted, source]) =>
      [...document.querySelectorAll(wanted)].some((node) => new RegExp(source).test(node.textContent.trim())),
    [selector, text],
    { timeout: 300_000 },
  );

/** The longest task of the page while `work` runs. The browser reports only those over 50 ms, so 0 means none. */
export async function longestTask(page, work: () => Promise<unknown>): Promise<number> {
  await page.evaluate(() => {
    globalThis.tasks = [];
    new PerformanceObserver((list) => globalThis.tasks.push(...list.getEntries())).observe({ type: 'longtask' });
  });
  await work();
  return page.evaluate(() => Math.max(0, ...globalThis.tasks.map(({ duration }) => duration)));
}
