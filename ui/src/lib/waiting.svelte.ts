// Whether the page is waiting for the shell. Work with a job isn't counted: it shows its own progress.

// The count isn't reactive, so that an effect that calls the shell doesn't depend on it.
let pending = 0;

export const waiting = $state({ now: false });

/** Counts a command until it settles. */
export function waitFor<T>(command: Promise<T>) {
  waiting.now = ++pending > 0;
  return command.finally(() => (waiting.now = --pending > 0));
}
