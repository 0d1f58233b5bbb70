import { dirname, join } from "node:path";
import { Application, installed } from "./application.ts";

type Pairs = { key: string; value: string }[];

export interface Run {
  info: { run_id: string; run_name: string };
  data: { params: Pairs; tags: Pairs; metrics: { key: string; value: number }[] };
}

/** MLflow with one experiment of 30 runs. It has no sign-in. */
export class MLflow extends Application {
  readonly experiment = "Crack detection";
  private experimentId = "";

  /** The experiment's runs. */
  async runs(): Promise<Run[]> {
    return (await this.api<{ runs: Run[] }>("/runs/search", { experiment_ids: [this.experimentId], max_results: 1000 }))
      .runs;
  }

  async api<T>(path: string, body?: object): Promise<T> {
    return (await this.request(`/api/2.0/mlflow${path}`, "", body)).json();
  }

  protected override spawnOptions() {
    const options = super.spawnOptions();
    const env = {
      ...options.env,
      // It looks for its web server there.
      PATH: `${dirname(python())}:${process.env.PATH}`,
      TMPDIR: this.folder,
      MLFLOW_DISABLE_TELEMETRY: "true",
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false",
    };
    return { ...options, env };
  }

  protected async launch(): Promise<void> {
    const store = `--backend-store-uri=sqlite:///${join(this.folder, "mlflow.db")}`;
    await this.serve(
      python(),
      "-m",
      "mlflow",
      "server",
      store,
      "--host=127.0.0.1",
      `--port=${this.port}`,
      "--workers=1",
    );
    const created = await this.api<{ experiment_id: string }>("/experiments/create", {
      name: this.experiment,
      // Without this it asks what kind of experiment this is.
      tags: pairs({ "mlflow.experimentKind": "custom_model_development" }),
    });
    this.experimentId = created.experiment_id;
    for (let n = 1; n <= 30; n++) await this.addRun(n);
  }

  async addRun(n: number): Promise<void> {
    const start = Date.UTC(2024, 2, n);
    const { run } = await this.api<{ run: Run }>("/runs/create", {
      experiment_id: this.experimentId,
      run_name: `trial-${String(n).padStart(2, "0")}`,
      start_time: start,
    });
    const { run_id } = run.info;
    await this.api("/runs/log-batch", {
      run_id,
      params: pairs({ optimizer: n % 2 ? "adam" : "sgd", depth: String(n), batch: String(16 << (n % 3)) }),
      tags: pairs({ dataset: n % 3 ? "walls" : "bridges" }),
      metrics: [1, 2, 3].flatMap((step) => [
        { key: "accuracy", value: (40 + n + 5 * step) / 100, step, timestamp: start + step },
        { key: "loss", value: (90 - n - 10 * step) / 100, step, timestamp: start + step },
      ]),
    });
    await this.api("/runs/update", { run_id, status: n % 7 ? "FINISHED" : "FAILED", end_time: start + 60_000 * n });
  }
}

const python = () => installed("mlflow-skinny/bin/python");
const pairs = (values: Record<string, string>): Pairs => Object.entries(values).map(([key, value]) => ({ key, value }));
