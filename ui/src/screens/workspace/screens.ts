import { CalendarDays, PenLine, Settings, ShieldCheck } from "../../lib/icons";
import { shortcut } from "../../lib/input";

/** The screens that belong to no engagement, as the rail and the switcher list them. */
export const SCREENS = [
  { screen: "agenda", name: "Deadlines", icon: CalendarDays },
  { screen: "preferences", name: "My preferences", icon: PenLine },
  { screen: "verify", name: "Verify a bundle", icon: ShieldCheck },
  { screen: "settings", name: "Settings", icon: Settings, aside: shortcut(",") },
] as const;
