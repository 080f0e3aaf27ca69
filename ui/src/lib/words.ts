// The protocol's terms in plain words.

import { day, moment } from "./format";
import type { Kind, ModelStatus, Note, Profession, Scope } from "./types";

export const SCOPES: Record<Scope, string> = {
  temporary: "Temporary",
  project: "This engagement",
  permanent: "Permanent",
};

export const SCOPE_HINTS: Record<Scope, string> = {
  temporary: "Dropped when you mark the step done, reset the conversation or close the engagement.",
  project: "Kept while this engagement is open.",
  permanent: "Outlives this engagement, and is offered to the client’s next one.",
};

export const PROFESSIONS: Record<Profession, string> = {
  lawyer: "Lawyer",
  adviser: "Financial adviser",
  consultant: "Consultant",
  other: "Something else",
};

export const KINDS: Record<Kind, string> = {
  anchor: "Anchors",
  note: "Notes",
  state: "Status updates",
  task: "Tasks",
  done: "Things ticked off",
  document: "Documents",
  transcript: "Conversation turns",
  session: "Changes to the engagement",
  retire: "Things forgotten",
  erase: "Erasures",
  declined: "Declined proposals",
  refused: "Refused proposals",
  retrieval: "Look-ups",
  model_call: "Uses of a model",
  off_record: "Off-the-record markers",
  export: "Exports",
  withhold: "Decisions on withholding",
  receipt: "Receipts",
  restore: "Restores",
};

export const LOCAL_PROGRAM_WARNING =
  "UMC Vault can’t see what that program logs, or whether it relays to another computer.";
export const NOT_KEPT = "New turns here aren’t kept: they are gone when you quit.";
export const TRIAL_WARNING = "This small model is only good for a try. Don’t rely on it for real work.";

/** Where the model runs. */
export function whereabouts({ assistant, place }: ModelStatus) {
  if (assistant?.mode === "notes_only") return "Notes only";
  if (assistant?.mode === "clipboard") return "Through the clipboard";
  if (place?.at === "remote") return `At ${place.host}`;
  if (place?.at === "local_program") return "Another program on this computer";
  return place ? "On this computer" : "No model chosen";
}

/** Who proposed a note, and when and how it was approved. */
export function origin(note: Note) {
  const who = { user: "Added by you", assistant: "Proposed by the model", system: "Added by UMC Vault" }[
    note.actor
  ];
  const how = note.consent && note.consent !== "dialog" ? " at the command line" : "";
  return `${who} · approved${how} ${moment(note.time)}${note.date ? ` · dated ${day(note.date)}` : ""}`;
}

export const ANCHOR = "An anchor is given to the model with every message.";
