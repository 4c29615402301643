import { api } from "../api/paths.ts";
import { exchange, send } from "../api/request.ts";
import type { User } from "../api/types.ts";
import { upload } from "../api/upload.ts";
import { to } from "../routes.ts";
import { loadUser } from "./people.ts";
import { beginSession, changeSession, endSession, me } from "./session.ts";

export interface Credentials {
  userId: string;
  password: string;
}

export async function signIn(credentials: Credentials & { reactivate?: true }, next: string): Promise<void> {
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
  const { headers } = await changeSession(() => exchange(api.logout, { method: "POST" }));
  endSession(headers.has("Chirper-Session") ? "not_ended" : undefined);
}

/** Ends every session but this one, which goes on with a new cookie. */
export async function changePassword(current: string, password: string, key: string): Promise<void> {
  await changeSession(() => send("PUT", api.password(me), { key, body: { current, password } }));
}

export async function resetPassword(
  reset: { code: string; password: string; reactivate?: true },
  key: string,
): Promise<void> {
  const { body } = await changeSession(() =>
    send<{ userId: string }>("POST", api.passwordReset, { key, body: reset }),
  );
  beginSession(body.userId, to.home);
}

export async function deleteAccount(password: string, key: string): Promise<void> {
  const { body } = await changeSession(() =>
    send<{ eraseAt: string }>("DELETE", api.user(me), { key, body: { password } }),
  );
  endSession(`deleted=${body.eraseAt}`);
}

/** `avatar` is a new picture, or null to have none. */
export async function saveProfile(
  { avatar, ...edited }: Partial<Pick<User, "name" | "bio">> & { avatar?: Blob | null },
  key: string,
): Promise<void> {
  const ticket = avatar && (await upload(avatar, key)).ticket;
  await send("PATCH", api.user(me), { key, body: { ...edited, avatar: ticket } });
  await loadUser(me);
}
