export type { Channel } from "../channel";
