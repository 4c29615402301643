import { api } from "../api/paths.ts";
import { send } from "../api/request.ts";
import type { User } from "../api/types.ts";
import { loadUser } from "./people.ts";
import { beginSession, endSession, me } from "./session.ts";

export interface Credentials {
  userId: string;
  password: string;
}

export async function signIn(credentials: Credentials, next: string): Promise<void> {
  const { body } = await send<{ userId: string }>("POST", api.login, { body: credentials });
  beginSession(body.userId, next);
}

export async function signUp(
  account: Credentials & { name: string },
  key: string,
  next: string,
): Promise<void> {
  await send("POST", api.users, { key, body: account });
  await signIn({ userId: account.userId, password: account.password }, next);
}

/** Only the gateway can clear the cookie, so with the gateway down this fails and nothing is forgotten. */
export async function signOut(): Promise<void> {
  await send("POST", api.logout);
  endSession();
}

export async function saveProfile(edited: Partial<Pick<User, "name" | "bio">>, key: string): Promise<void> {
  await send("PATCH", api.user(me), { key, body: edited });
  await loadUser(me);
}
