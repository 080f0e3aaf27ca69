// Every command of the desktop shell, typed. Nothing else calls `invoke`.

import { Channel, invoke } from "@tauri-apps/api/core";
import type * as T from "./types";
import { waitFor } from "./waiting.svelte";

/** A file that the user picked or dropped. The page never learns its path. */
export type Picked = { handle: number; name: string };
export type Purpose = "documents" | "folder" | "notes" | "history" | "model" | "backup" | "evidence";

type In<More = unknown> = { session: string } & More;
type Job = { job: number };
type Key = { passphrase: string; recoveryKey: string | null };
type Expected = { extends: number | null; signer: string | null; passphrase: string | null };
type None = undefined;

/** Each command's arguments, then its result. */
type Commands = {
  status: [None, T.Status];
  use_local_home: [None, null];
  make_recovery_key: [{ passphrase: string }, string];
  save_recovery_key: [{ key: string }, null];
  create: [{ passphrase: string; recoveryKey: string }, null];
  unlock: [Key | None, string[]];
  lock: [None, null];
  touch: [None, null];
  settings: [None, T.Settings];
  set_settings: [{ settings: T.Settings }, null];
  set_keyring: [{ on: boolean }, null];
  change_passphrase: [{ old: string; new: string }, null];
  backups: [None, T.Backups];
  back_up: [Job, null];
  set_daily_backups: [{ on: boolean } & Job, null];
  restore: [{ file: number } & Key & Job, T.Restored[]];
  check: [Job, T.Checked[]];
  certificates: [None, T.Certificate[]];
  save_certificate: [{ vault: string }, null];

  chat: [In, T.Chat];
  conversations: [In<{ query: string; limit: number }>, T.ConversationRow[]];
  open_conversation: [In<{ conversation: number | null }>, T.Chat];
  rename_conversation: [In<{ conversation: number; title: string }>, null];
  erase_conversation: [In<{ conversation: number }>, null];
  list_history: [{ file: number } & Job, T.History];
  import_history: [{ file: number; assigned: T.Assignment[] } & Job, T.HistoryOutcome[]];
  look_for_facts: [In, null];
  earlier_turns: [In<{ before: number }>, T.Turns];
  set_draft: [In<{ text: string }>, null];
  set_sheet: [In<{ sheet: string | null }>, null];
  send: [
    In<
      {
        text: string | null;
        replaces: number | null;
        readAll: number | null;
        stream: Channel<T.Streaming>;
      } & Job
    >,
    T.Exchange,
  ];
  set_off_record: [In<{ on: boolean }>, null];
  propose: [In<Job>, null];
  review: [In<{ cards: number[] }>, null];
  save_card: [In<{ card: number; edited: T.Input | null }>, null];
  decline_card: [In<{ card: number }>, null];
  given: [In<{ turn: number }>, T.Given[]];
  attach: [In<{ documents: number[] }>, null];
  sourced_reply: [In<{ turn: number }>, T.ReplyPart[]];
  passages_given: [In<{ turn: number; document: number }>, T.Source[]];
  copy_briefing: [In<{ text: string }>, null];
  paste_reply: [In<{ reply: string }>, T.Exchange];

  pick: [{ purpose: Purpose }, [Picked, ...Picked[]]];
  copy: [{ text: string; html: string | null }, null];
  progress: [Job, [number, number]];
  cancel: [Job, null];
  zoom: [{ factor: number }, null];

  notes: [In<{ query: T.NoteQuery }>, T.Note[]];
  remember: [In<{ input: T.Input }>, number];
  similar: [In<{ note: T.NoteInput }>, T.Similar | null];
  keep_both: [In<{ card: number; keep: boolean }>, null];
  demote: [In<{ entries: number[] }>, number[]];
  retire: [In<{ entries: number[] }>, null];
  forget: [In<{ entry: number; misfiled: boolean }>, null];
  erase: [In<{ entry: number }>, T.Erased];
  step_done: [In, null];
  search: [In<{ text: string; kinds: T.Kind[]; scope: T.Scope | null }>, T.Searched];
  find: [{ text: string; only: string | null; limit: number; stream: Channel<T.Findings> } & Job, number];
  conflicts: [{ client: string } & Job, T.Conflict[]];
  import: [In<{ file: number; options: T.ImportOptions } & Job>, T.Imported];
  anchors: [In, T.AnchorHistory[]];
  moments: [In, T.Moment[]];
  diff: [In<{ from: string | null; to: string | null }>, T.Diff];
  documents: [In, T.DocumentRow[]];
  add_documents: [In<{ files: number[]; password: string | null } & Job>, T.Added[]];
  interrupted_files: [In, Picked[]];
  save_document: [In<{ document: number }>, null];
  keep_reply: [In<{ turn: number; name: string }>, T.Added];
  document_picture: [In<{ document: number; page: number; passages: string[] } & Job>, T.PagePicture];
  document_page: [In<{ document: number; page: number }>, string];
  preferences: [None, T.Preference[]];
  allow_preference: [{ entry: number }, null];
  can_be_preference: [{ text: string }, boolean];
  add_preference: [{ text: string }, number];
  remove_preference: [{ entry: number }, null];

  compare_documents: [In<{ old: number; new: number }>, T.Compared];
  timeline: [In<Job>, T.Timeline];
  propose_deadline: [In<{ spot: T.Spot; date: string }>, null];
  find_key_facts: [In<{ document: number } & Job>, T.KeyFacts];
  save_brief: [In<Job>, string | null];
  save_comparison: [In<{ old: number; new: number } & Job>, null];
  save_reply: [In<{ turn: number } & Job>, null];
  save_conversation: [In<{ conversation: number } & Job>, string | null];

  model: [None, T.ModelStatus];
  model_offers: [None, T.ModelOffers];
  discover_models: [Job, T.Choice[]];
  use_model: [{ assistant: T.Assistant; key: string | null } & Job, T.ModelStatus];
  use_model_file: [{ file: number } & Job, T.ModelStatus];
  download_model: [{ id: string } & Job, T.ModelStatus];
  get_models: [{ download: boolean } & Job, null];
  try_model: [Job, T.ModelTrial];
  engine: [None, T.EngineStatus];
  set_threads: [{ threads: number | null }, null];
  set_context_tokens: [{ tokens: number | null } & Job, number];
  saved_prompts: [None, T.SavedPrompt[]];
  save_prompt: [{ name: string; text: string }, null];
  remove_prompt: [{ name: string }, null];

  log: [In<{ query: T.LogQuery }>, T.LogRow[]];
  check_record: [In<Job>, T.SoundRecord];
  accept_record: [In, null];
  preview_export: [In<{ filter: T.Filter } & Job>, T.ExportPreview];
  preview_export_all: [{ filter: T.Filter } & Job, T.EngagementPreview[]];
  withhold: [In<{ withheld: T.Withheld }>, null];
  lift_withholding: [In<{ entry: number } & Job>, null];
  export: [In<{ filter: T.Filter; passphrase: string | null } & Job>, T.Exported];
  export_all: [{ filter: T.Filter } & Job, T.Exported[]];
  save_receipt: [In, null];
  verify: [{ file: number } & Expected & Job, T.Verified];

  sessions: [None, T.SessionRow[]];
  last_active: [None, string | null];
  client_spellings: [None, T.ClientSpelling[]];
  expected_names: [In, string[]];
  ask_about_names_again: [In, null];
  session_preset: [None, T.NewSession];
  new_session: [{ new: T.NewSession }, string];
  add_sample: [None, string];
  enter: [In, T.Overview];
  overview: [In, T.Overview];
  change_session: [In<{ change: T.Change }>, null];
  hold_all: [{ on: boolean }, null];
  carriable: [In, number];
  carry_over: [In, null];
  destroy: [In, T.Certificate | null];
  agenda: [None, T.Agenda];
  export_agenda: [None, null];
  read_deadlines: [{ text: string }, T.Due];
  date_card: [{ session: string; card: number; dated: T.Input }, null];
  save_task: [{ session: string; text: string; due: string | null; replaces: number | null }, number];
  finish_task: [{ session: string; task: number }, null];
  meet_deadline: [{ session: string; entry: number; date: string; met: boolean }, null];

  relay_lines: [In, T.RelayLines];
  admit_program: [In<{ connection: number }>, null];
  end_program: [In<{ connection: number }>, null];
};

type Arguments<Name extends keyof Commands> = undefined extends Commands[Name][0]
  ? [Commands[Name][0]?]
  : [Commands[Name][0]];

/** The arguments that hold a passphrase, a password or a key. */
const SECRETS = ["passphrase", "password", "old", "key"];

/** The web view frees a message without wiping it, so its memory is filled again with blank ones of about its size. */
function overwrite(message: object) {
  const { length } = JSON.stringify(message);
  for (let count = 0; count < 96; count++) {
    const blank = " ".repeat(Math.max(0, length - 28 + (count % 3) * 16));
    void invoke("touch", { blank });
  }
}

/** Runs a command. It rejects with a `Failure`. */
export function call<Name extends keyof Commands>(name: Name, ...[args]: Arguments<Name>) {
  const fields = args as Record<string, unknown> | undefined;
  const command = invoke<Commands[Name][1]>(name, fields);
  if (fields && SECRETS.some((secret) => fields[secret])) {
    command.finally(() => overwrite(fields)).catch(() => {});
  }
  return fields?.job === undefined ? waitFor(command) : command;
}

/** What to show for an error: nothing, when the user said no or the app has just locked. */
export function failureOf(error: unknown): T.Failure | undefined {
  if (typeof error !== "object" || error === null || !("code" in error)) {
    return { code: "failed", message: `Something went wrong: ${String(error)}`, offer: null };
  }
  const failure = error as T.Failure;
  return failure.code === "cancelled" || failure.code === "locked" ? undefined : failure;
}

// Work begun before a reload may still be running, so numbers don't start again from the same place.
let lastJob = Math.floor(Math.random() * 2 ** 30);

/** A number for a piece of long work. */
export const makeJob = () => ++lastJob;
