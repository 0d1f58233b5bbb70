import { useSignal } from "@preact/signals";
import { explain } from "../text/explain";

export function Problem({ text }: { text: string | undefined }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

/**
 * Keeps why some work failed, until it succeeds or `forget` is called for an edit. A failure draws the component
 * again, which puts a refused switch or list back to what is saved.
 */
export function useProblem() {
  const failure = useSignal<{ error: unknown } | undefined>();
  const forget = () => {
    failure.value = undefined;
  };
  const attempt = (work: Promise<unknown>) =>
    work.then(forget, (error: unknown) => {
      failure.value = { error };
    });
  return { problem: failure.value && explain(failure.value.error), attempt, forget };
}
