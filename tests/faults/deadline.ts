/** How long a call may outlast a fault. It only tells a hang, staying well below the 42 s of any call. */
const DEADLINE_MS = 20_000;

/** Call it at the fault, with the calls that are in flight. */
export async function ended<T>(call: Promise<T>, what = () => "The call"): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what()} had not ended after ${DEADLINE_MS} ms`)), DEADLINE_MS);
  });
  return Promise.race([call, late]).finally(() => clearTimeout(timer));
}
