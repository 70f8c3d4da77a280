import { button, byId, prose } from "../dom.js";

/** Resolves to the answer that is pressed, or to undefined for Cancel. The focus starts on what loses nothing. */
export function ask<Answer extends string>(
  title: string,
  text: string,
  answers: Answer[],
  safeAnswer?: Answer,
): Promise<Answer | undefined> {
  const dialog = byId<HTMLDialogElement>("question");
  if (dialog.open) return Promise.resolve(undefined);
  byId("question-title").textContent = title;
  byId("question-text").replaceChildren(...prose(text));
  const buttons = ["Cancel", ...answers].map((answer) => {
    const made = button(answer, () => dialog.close(answer), answer === safeAnswer ? "button primary" : "button");
    made.autofocus = answer === (safeAnswer ?? "Cancel");
    return made;
  });
  byId("answers").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(answers.find((answer) => answer === dialog.returnValue));
  });
}
