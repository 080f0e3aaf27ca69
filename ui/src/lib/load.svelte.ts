// Data that a component reads. It is read again when its inputs change, and late answers are dropped.

import { untrack } from "svelte";
import { failureOf } from "./api";
import type { Failure } from "./types";

const PAGE = 60;

/** One value. The last one stays until the next arrives, so nothing flickers. */
export class Loaded<T> {
  value = $state.raw<T>();
  failure = $state.raw<Failure>();
  busy = $state(true);
  #attempts = $state(0);

  /** `revision` is anything else whose change makes the value stale. */
  constructor(read: () => Promise<T>, revision?: () => unknown) {
    $effect(() => {
      void [this.#attempts, revision?.()];
      let wanted = true;
      const settle = (value?: T, failure?: Failure) => {
        if (wanted) [this.value, this.failure, this.busy] = [value, failure, false];
      };
      this.busy = true;
      read().then(settle, (error) => settle(undefined, failureOf(error)));
      return () => (wanted = false);
    });
  }

  reload() {
    this.#attempts++;
  }
}

/** A long list, read a page at a time. A new revision keeps the user's place; a new query starts again. */
export class Paged<Query, Row> extends Loaded<{ query: Query; rows: Row[]; more: boolean }> {
  #read;

  constructor(
    query: () => Query,
    read: (query: Query, after: Row | undefined, limit: number) => Promise<Row[]>,
    revision: () => unknown,
  ) {
    const current = $derived.by(query);
    super(async () => {
      const query = current;
      const shown = untrack(() => this.value);
      const limit = shown && shown.query === query ? Math.max(PAGE, shown.rows.length) : PAGE;
      const rows = await read(query, undefined, limit);
      return { query, rows, more: rows.length >= limit };
    }, revision);
    this.#read = read;
  }

  async extend() {
    const shown = this.value;
    if (!shown?.more) return;
    try {
      const rows = await this.#read(shown.query, shown.rows.at(-1), PAGE);
      if (this.value === shown)
        this.value = { ...shown, rows: [...shown.rows, ...rows], more: rows.length >= PAGE };
    } catch (error) {
      this.failure = failureOf(error);
    }
  }
}
