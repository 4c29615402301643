/**
 * Makes a double click act once. The second click would undo a follow, or land on whatever the first
 * has put under the pointer. Selecting a word still works, since that needs no click event.
 */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent) => {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
  // Nor may the second press take the focus from where the first click has put it.
  addEventListener("mousedown", (event) => {
    if (event.detail > 1 && (event.target as Element).closest("a, button")) event.preventDefault();
  });
}
