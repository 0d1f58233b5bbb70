import { agents } from "./agents";
import { browsing } from "./browsing";
import { comments } from "./comments";
import { developer } from "./developer";
import { flows } from "./flows";
import { guard } from "./guard";
import { hosts } from "./hosts";
import { messages } from "./messages";
import { settings } from "./settings";
import { signIns } from "./signins";
import { sites } from "./sites";

/** Simplified Chinese for every phrase. */
export const chinese = {
  ...messages,
  ...browsing,
  ...agents,
  ...settings,
  ...signIns,
  ...developer,
  ...hosts,
  ...flows,
  ...guard,
  ...comments,
  ...sites,
};
