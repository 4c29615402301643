import { signal } from "@preact/signals";

/** A passing word on what just happened, shown and read out. */
export const toast = signal("");

let timer: ReturnType<typeof setTimeout> | undefined;

export function showToast(text: string): void {
  toast.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = "";
  }, 4000);
}
