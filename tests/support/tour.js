// A walk through every screen and sheet, from an empty home.

import { PASSPHRASE, until } from "./basics.js";
import { event } from "./server.js";

/** Calls `visit` with the name of each, once it has loaded. */
export async function tour(user, visit) {
  const { page, desk, server } = user;
  /** Presses some buttons, and visits what they lead to once it shows `words`. */
  async function see(name, words, ...buttons) {
    for (const button of buttons) await page.click(button);
    await page.shows(words);
    await page.lacks("Loading");
    await visit(name);
  }

  await see("welcome", "Welcome to UMC Vault");
  await see("restore at first run", "Backup file", "Restore a backup");
  await see("passphrase", "Choose a passphrase", "Back", "Get started");
  await page.fill("Passphrase", PASSPHRASE);
  await page.fill("Repeat the passphrase", PASSPHRASE);
  await see("recovery key", "Keep your recovery key", "Continue");
  const key = await page.text("output");
  await see("confirming the key", "Confirm your recovery key", "I have kept it");
  await page.fill("Last 6 characters", key.slice(-6));
  await see("about you", "About you", "Create my vault");
  await see("first engagement", "Keep conversations", "Continue");
  await page.fill("Client", "Aldergrove Dairy");
  await page.fill("Engagement", "Supply contract");
  await see("a model file", "Another file", "Create engagement");
  await see("downloading a model", "licence", "Download a model");
  await see("a local program", "Look for models", "Ollama or LM Studio");
  await see("a server", "Kind of server", "A server");
  await page.fill("Address", `${server.origin}/v1`);
  await page.fill("Model name", "scripted");
  await see("empty conversation", "A clean page", "Use this server");
  await see("no anchors", "No anchors yet", "Anchors");
  await see("no documents", "No documents yet", "Documents");
  await see("no deadlines", "Nothing is coming up", "Deadlines");

  await see("general settings", "Appearance", "Settings");
  await page.click("Add the sample");
  await desk.answer("Add the sample engagement?", "Add");
  await see("resumed conversation", "Book the condition survey");
  await user.addDocument("Terms.txt", "Deliveries arrive before seven each morning.");
  await see("documents", "Terms.txt");
  await see("reader", "before seven", "Terms.txt");
  await page.click("Close");
  await page.click("Conversation");
  await user.say(
    "Invoices are paid within 30 days. Show me a table.",
    "## Terms\n\n| Item | Days |\n|---|--:|\n| Invoices | 30 |\n\n- one `code`\n\n> A quotation\n\n```\nsum\n```\n" +
      event("SAVE_NOTE", { fact: "Invoices are paid within 30 days.", reason: "Cash flow" }) +
      event("SAVE_NOTE", { fact: "The portal password is Gl4de-77q!" }),
  );
  await see("proposals", "1 proposal is waiting");
  await see("a declined proposal", "Reconsider", "Dismiss");
  await see("menu", "What the model was given", "More about this reply");
  await see("what the model was given", "Instructions from", "What the model was given");
  await see("keeping a reply", "Document name", "Close", "More about this reply", "Keep as a document…");
  await see("editing a message", "Replaces this turn", "Close", "Edit this message");
  await see("conversations", "1 turn", "Cancel", "Conversations:*");
  await see("renaming a conversation", "Rename this", "More about Invoices*", "Rename…");
  await page.click("Close");
  await page.fill("Search conversations", "zebra");
  await see("no conversation found", "Nothing matches");
  await user.key("Escape");
  await see("reset", "Memory keeps", "Reset");
  await see("off the record", "These turns vanish", "On the record");
  await see("status editor", "One on each line", "Go back on the record", "Update the status");
  await see("anchor history", "Version 2", "Close", "Anchors");
  await see("redline", "Copy as text", "More about version 1", "Compare with now");
  await see("side by side", "Before", "Side by side");
  await see("memory", "approved", "Memory");
  await see("note editor", "How long to keep it", "Add a note");
  await page.click("Close");
  await page.click("Import…");
  await desk.pick(
    await desk.file("notes.csv", "fact,date\nCrates are returned weekly.,2030-01-09\nLids are blue.,never\n"),
  );
  await see("import", "ready to import");
  await see("record", "The record is intact", "Close", "Record");
  await see("export", "will leave", "Export…");
  await page.click("Close");
  const bundle = await user.export("record.zip");
  await see("engagement settings", "Legal hold", "Engagement settings");
  await see("new engagement", "Keep conversations", "Close", "New engagement");
  await see("switcher", "Ctrl N", "Close", "Switch engagement*");
  await user.key("Escape");
  await until("the switcher to close", async () => !(await page.texts("dialog")).length);
  await see("deadlines", "from an anchor", "Deadlines");
  await see("preferences", "No preferences yet", "My preferences");
  await page.click("Verify a bundle");
  await page.click("Choose a file…");
  await desk.pick(bundle);
  await see("verify", "This bundle is intact");
  await see("model settings", "Test this model", "Settings", "Model");
  await see("copy and paste", "In use: through", "Copy and paste", "Use copy and paste");
  await see("security", "Lock when idle", "Security");
  await see("changing the passphrase", "Current passphrase", "Change passphrase…");
  await see("backup", "Last backup", "Close", "Backup");
  await see("all records", "intact", "All records", "Check now");
  await see("export for all", "Choose a folder", "Export all…");
  await see("pasting a reply", "The model’s reply", "Close", "Supply contract", "Paste a reply");
  await see(
    "choosing notes only",
    "In use: notes only",
    "Close",
    "Settings",
    "Model",
    "Notes only",
    "Use notes only",
  );
  await page.click("Supply contract");
  await page.fill("Message", "The cold store must stay below 4 degrees. The contract ends on 30 June 2032.");
  await see("notes only", "Remember 2", "Find facts");
  await see("lock", "is locked", "Lock");
  await see("recovery", "Use your recovery key", "Forgotten your passphrase?");
  await see("verify while locked", "File to verify", "Back", "Verify a bundle");
}
