// A session's open conversation: its turns, its message box, and the reply on its way.

import { Channel } from "@tauri-apps/api/core";
import { call, failureOf, makeJob } from "./api";
import { attempt } from "./app.svelte";
import { timeNow } from "./format";
import { isOpen, Proposals } from "./proposals.svelte";
import type { Session } from "./session.svelte";
import { reachBack } from "./turns";
import type { Chat, Exchange, Failure, Streaming } from "./types";

const DRAFT_MS = 500;
/** How many turns are still held once the user is back at the end. */
const HELD_TURNS = 30;

export const RESET = "[RESET]";

/** A turn in progress. It will take the place of the turn `replaces`, and of all after that. */
type Pending = Omit<Streaming, "keep" | "more"> & {
  job: number;
  user: string;
  prose: string;
  time: string;
  replaces?: number;
};

type Asking = { replaces?: number; readAll?: number; onfail?: () => void };

/** A sent message, as it is being changed. */
export type Edit = { turn: number; text: string };

export class Conversation {
  /** Null while a new one is empty. */
  id = $state<number | null>(null);
  /** Goes up when another one is opened, whose turns may have the same ids. */
  opened = $state(0);
  /** The newest, and those that the user has scrolled back to. */
  turns = $state.raw<Exchange[]>([]);
  hasEarlier = $state(false);
  /** The first turn in the model's view, if that doesn't reach back to the start. */
  viewFrom = $state<number | null>(null);
  /** The turn that a search led to, until it has been scrolled to. */
  sought = $state<number>();
  offRecord = $state(false);
  /** What the app has said about a message that gave no turn. */
  notices = $state.raw<string[]>([]);
  draft = $state("");
  /** The documents that go with each message. */
  attached = $state.raw<number[]>([]);
  edit = $state.raw<Edit>();
  pending = $state.raw<Pending>();
  failure = $state.raw<Failure>();
  readonly proposals: Proposals;

  #session: Session;
  #loaded = false;
  #unsavedDraft?: ReturnType<typeof setTimeout>;
  #abandoned?: number;
  #attaching?: Promise<unknown>;
  /** Set until it is known which conversation the box belongs to. */
  #changing?: Promise<unknown>;

  constructor(session: Session) {
    this.#session = session;
    this.proposals = new Proposals(session, this);
  }

  get #in() {
    return { session: this.#session.id };
  }

  /** Reads again all the turns that are held, since any of them may have been settled or erased. */
  async read(): Promise<Chat> {
    const chat = await call("chat", this.#in);
    const oldest = () => (chat.conversation === this.id ? this.turns[0]?.id : undefined);
    return { ...chat, ...(await reachBack(chat, oldest, (before) => this.#pageBefore(before))) };
  }

  #pageBefore(before: number) {
    return call("earlier_turns", { ...this.#in, before });
  }

  show(chat: Chat) {
    // A turn that hasn't changed keeps its identity, and isn't drawn again.
    const held = this.turns;
    const same = (turn: Exchange, old?: Exchange) =>
      old && JSON.stringify(old) === JSON.stringify(turn) ? old : turn;
    this.turns = chat.turns.map((turn, index) => same(turn, held[index]));
    [this.id, this.hasEarlier, this.viewFrom] = [chat.conversation, chat.earlier, chat.view_from];
    // Nothing typed on one side of the switch is sent on the other.
    if (this.offRecord !== chat.off_record) this.edit = undefined;
    [this.offRecord, this.notices, this.attached] = [chat.off_record, chat.notices, chat.attached];
    this.proposals.apart = chat.apart;
    if (!this.#loaded) this.draft = chat.draft;
    this.#loaded = true;
  }

  showEarlier() {
    return attempt(async () => {
      const [first, opened] = [this.turns[0]?.id, this.opened];
      if (first === undefined) return;
      const { turns, earlier } = await this.#pageBefore(first);
      if (first === this.turns[0]?.id && opened === this.opened)
        [this.turns, this.hasEarlier] = [[...turns, ...this.turns], earlier];
    });
  }

  /** Lets go of old turns, up to the first whose proposals wait. */
  #dropEarlier() {
    const isHeld = ({ cards }: Exchange, index: number) =>
      index >= this.turns.length - HELD_TURNS || cards.some(isOpen);
    const first = this.turns.findIndex(isHeld);
    if (first > 0) [this.turns, this.hasEarlier] = [this.turns.slice(first), true];
  }

  /** Opens another one, or with null a new one. */
  open(conversation: number | null) {
    // The shell stops a reply on its way, and gives its message back to that conversation's draft.
    this.#abandoned = this.pending?.job;
    return this.#change(() => call("open_conversation", { ...this.#in, conversation }));
  }

  /** Opens one, and shows the turn that was said at `time`. */
  async openAt(conversation: number, time: string) {
    if (conversation !== this.id) await this.open(conversation);
    const since = (turn?: Exchange) => Date.parse(turn?.time ?? time) - Date.parse(time);
    for (let first; this.hasEarlier && since(this.turns[0]) > 0 && first !== this.turns[0];) {
      first = this.turns[0];
      await this.showEarlier();
    }
    if (conversation === this.id) this.sought = this.turns.find((turn) => since(turn) >= 0)?.id;
  }

  erase(conversation: number) {
    const erase = () => call("erase_conversation", { ...this.#in, conversation });
    if (conversation !== this.id) return this.#session.act(erase());
    return this.#change(() => erase().then(() => call("chat", this.#in)));
  }

  /** Shows the conversation that a command leaves open. What is typed meanwhile goes to that one. */
  async #change(command: () => Promise<Chat>) {
    if (this.#changing) return;
    const flushed = this.flushDraft();
    const left = this.draft;
    this.proposals.stopFinding();
    await (this.#changing = attempt(async () => {
      await flushed;
      const chat = await command();
      const typed = this.draft.startsWith(left) ? this.draft.slice(left.length) : "";
      this.pending = this.failure = this.edit = undefined;
      this.show(chat);
      this.draft = chat.draft + typed;
      this.opened++;
      this.proposals.forgetTicks();
    }));
    this.#changing = undefined;
    this.proposals.find();
    await Promise.all([this.#session.refresh(), this.flushDraft()]);
  }

  setDraft(text: string) {
    this.draft = text;
    clearTimeout(this.#unsavedDraft);
    this.#unsavedDraft = setTimeout(() => this.flushDraft(), DRAFT_MS);
  }

  async flushDraft() {
    if (this.#unsavedDraft === undefined || this.#changing) return;
    clearTimeout(this.#unsavedDraft);
    this.#unsavedDraft = undefined;
    await attempt(() => call("set_draft", { ...this.#in, text: this.draft }));
  }

  /** Sends what is in the box. If the turn fails, the text goes back there. */
  async send() {
    if (this.#changing) await this.#changing;
    const text = this.draft;
    if (!text.trim() || this.pending) return;
    this.setDraft("");
    void this.flushDraft();
    const onfail = () => this.setDraft([text, this.draft].filter(Boolean).join("\n\n"));
    await this.#ask(text, { onfail });
  }

  /** Asks an edited message again. If the turn fails, the edit is still there. */
  async sendEdit() {
    const edit = this.edit;
    if (!edit?.text.trim() || this.pending) return;
    this.edit = undefined;
    await this.#ask(edit.text, { replaces: edit.turn, onfail: () => (this.edit = edit) });
  }

  retry() {
    return this.#ask(null);
  }

  /** Asks a turn's message again, with all of a document read. Only the last turn gives way to the new one. */
  readAll(turn: Exchange, document: number) {
    return this.#ask(turn.id === this.turns.at(-1)?.id ? null : turn.user, { readAll: document });
  }

  /** Has these documents, and no others, go with each message. */
  attach(documents: number[]) {
    this.attached = documents;
    return (this.#attaching = this.#session.act(call("attach", { ...this.#in, documents })));
  }

  reset() {
    return this.#ask(RESET);
  }

  stop() {
    if (this.pending) void call("cancel", { job: this.pending.job });
  }

  async #ask(text: string | null, { replaces, readAll, onfail }: Asking = {}) {
    if (this.pending) return;
    const job = makeJob();
    if (replaces === undefined) this.#dropEarlier();
    const again = text === null ? this.turns.at(-1) : undefined;
    const user = text ?? again?.user ?? "";
    this.failure = undefined;
    this.pending = {
      job,
      user,
      time: timeNow(),
      replaces: replaces ?? again?.id,
      prose: "",
      cards: [],
      thinking: false,
      reading: null,
      off_record: this.offRecord,
    };

    const stream = new Channel<Streaming>(({ keep, more, ...rest }) => {
      if (this.pending?.job !== job) return;
      // The message went back on the record, and what was said off it leaves the screen.
      if (this.pending.off_record && !rest.off_record) void this.#session.refresh();
      this.pending = { ...this.pending, ...rest, prose: this.pending.prose.slice(0, keep) + more };
      this.offRecord ||= rest.off_record;
    });
    // Opening another conversation ends the wait, and this one's outcome then has no place on the screen.
    const isAwaited = () => this.pending?.job === job;
    try {
      await this.#attaching;
      const asking = { replaces: replaces ?? null, readAll: readAll ?? null };
      const turn = await call("send", { ...this.#in, text, ...asking, job, stream });
      const from = Math.min(this.pending?.replaces ?? Infinity, turn.id);
      if (isAwaited()) this.turns = [...this.turns.filter(({ id }) => id < from), turn];
    } catch (error) {
      if (isAwaited()) this.failure = failureOf(error);
      if (isAwaited() && job !== this.#abandoned) onfail?.();
    }
    if (isAwaited()) this.pending = undefined;
    this.proposals.find();
    await this.#session.refresh();
  }

  /** Ending it drops all that was typed off the record, and brings back the draft from before. */
  async setOffRecord(on: boolean) {
    if (!on) this.#abandoned = this.pending?.job;
    const change = async () => {
      await this.flushDraft();
      await call("set_off_record", { ...this.#in, on });
      if (!on) this.setDraft((await call("chat", this.#in)).draft);
    };
    await this.#session.act(change());
  }

  copyBriefing() {
    const done = "Briefing copied. Paste it into your chat site, then bring the reply back.";
    return this.#session.act(call("copy_briefing", { ...this.#in, text: this.draft }), done);
  }

  async pasteReply(reply: string) {
    const turn = await this.#session.write(call("paste_reply", { ...this.#in, reply }));
    if (this.draft.trim() === turn.user.trim()) this.setDraft("");
  }
}
