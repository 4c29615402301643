import { useState } from "preact/hooks";
import type { Problem } from "../api/problem.ts";
import type { User } from "../api/types.ts";
import { AvatarField } from "../components/AvatarField.tsx";
import { Field, Form } from "../components/Form.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Awaiting } from "../components/States.tsx";
import { useLoad, useSubmit } from "../hooks.ts";
import { goBack } from "../router.ts";
import { to } from "../routes.ts";
import { saveProfile } from "../state/account.ts";
import { hasMedia } from "../state/health.ts";
import { loadUser } from "../state/people.ts";
import { me } from "../state/session.ts";
import { showToast } from "../state/toast.ts";
import { userOf } from "../store/people.ts";
import { bioError, nameError } from "../text/account.ts";
import { countCharacters, limits } from "../text/message.ts";
import { plural } from "../text/plural.ts";

export function EditProfile() {
  const job = useLoad(() => loadUser(me), []);
  const user = userOf(me);
  return (
    <>
      <PageHeader title="Edit profile" back />
      {user ? <ProfileForm user={user} /> : <Awaiting job={job} what="your profile" />}
    </>
  );
}

function ProfileForm({ user }: { user: User }) {
  // A field follows the server until it is typed in.
  const [name = user.name, setName] = useState<string>();
  const [bio = user.bio ?? "", setBio] = useState<string>();
  const [avatar, setAvatar] = useState<File | null>();
  // A field that is left out stays as it is, even if another browser has just changed it.
  const edited = {
    name: name === user.name ? undefined : name,
    bio: bio === (user.bio ?? "") ? undefined : bio,
  };
  const errors = {
    name: edited.name !== undefined && nameError(name),
    bio: edited.bio !== undefined && bioError(bio),
  };
  const contents = { ...edited, avatar: avatar && [avatar.name, avatar.size, avatar.lastModified] };
  const { submit, busy, problem } = useSubmit(contents, async (key) => {
    if (errors.name || errors.bio) return;
    await saveProfile({ ...edited, avatar }, key);
    showToast("Profile saved.");
    goBack(to.profile(me));
  });

  return (
    <div class="padded">
      <Form
        action={busy ? "Saving…" : "Save"}
        busy={busy}
        error={problem && explain(problem)}
        onSubmit={submit}
      >
        {hasMedia.value && <AvatarField saved={user.avatarUrl} chosen={avatar} onChange={setAvatar} />}
        <Field
          label="Name"
          name="name"
          autocomplete="nickname"
          value={name}
          onChange={setName}
          error={errors.name}
        />
        <Field
          label="Bio"
          name="bio"
          kind="paragraph"
          value={bio}
          onChange={setBio}
          hint={`${plural(limits.bio - countCharacters(bio), "character")} left`}
          error={errors.bio}
        />
      </Form>
    </div>
  );
}

function explain(problem: Problem): string {
  return problem.status >= 500
    ? "Your profile can’t be saved right now. Try again in a moment."
    : problem.sentence;
}
