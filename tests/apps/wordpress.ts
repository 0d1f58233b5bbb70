import { cpSync, existsSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { Application, installed } from "./application.ts";

export interface Post {
  title: string;
  content: string;
  status: string;
  tags: string[];
}

/** WordPress with 25 tagged posts, on a MariaDB of its own that has no port. */
export class WordPress extends Application {
  /** The id of the post that has a paragraph, a heading and a paragraph. */
  static readonly postWithBlocks = 100;
  /** That post as it was at the start. */
  seededPost!: Post;

  /** A post as it is stored. */
  async post(id: number): Promise<Post> {
    const code = `require "site/wp-load.php";
      $post = get_post(${id});
      $tags = wp_get_post_tags(${id}, ["fields" => "names"]);
      echo json_encode(["title" => $post->post_title, "content" => $post->post_content, "status" => $post->post_status, "tags" => $tags]);`;
    return JSON.parse(await this.run("php", "-r", code));
  }

  /** The title of every post. */
  async titles(): Promise<string[]> {
    const code = `require "site/wp-load.php";
      echo json_encode(array_column(get_posts(["numberposts" => -1, "post_status" => "any"]), "post_title"));`;
    return JSON.parse(await this.run("php", "-r", code));
  }

  /** Undoes every edit of the post with blocks. */
  async restorePost(): Promise<void> {
    const { content, tags } = this.seededPost;
    const post = { ID: WordPress.postWithBlocks, post_content: content, tags_input: tags };
    const code = 'require "site/wp-load.php"; wp_update_post(wp_slash(json_decode($argv[1], true)));';
    await this.run("php", "-r", code, JSON.stringify(post));
  }

  private get socket(): string {
    return join(this.folder, "database.sock");
  }

  protected async launch(): Promise<void> {
    await this.startDatabase();
    const site = join(this.folder, "site");
    // The filter leaves out links to what only an installed package has.
    cpSync(installed("wordpress/usr/share/wordpress"), site, {
      recursive: true,
      dereference: true,
      filter: existsSync,
    });
    writeFileSync(join(site, "wp-config.php"), this.settings());
    const { user, password } = this.credentials;
    const seed = join(import.meta.dirname, "wordpress/seed.php");
    await this.run("php", seed, this.socket, user, password, String(WordPress.postWithBlocks));
    this.seededPost = await this.post(WordPress.postWithBlocks);
    await this.serve("php", "-S", `127.0.0.1:${this.port}`, "-t", site);
  }

  private async startDatabase(): Promise<void> {
    const flags = [
      "--no-defaults",
      `--datadir=${join(this.folder, "database")}`,
      `--tmpdir=${this.folder}`,
      "--innodb-log-file-size=8M",
    ];
    await this.run("mariadb-install-db", ...flags, "--auth-root-authentication-method=normal", "--skip-test-db");
    const server = [...flags, "--skip-networking", `--socket=${this.socket}`, `--user=${userInfo().username}`];
    await this.keepRunning("/usr/sbin/mariadbd", server, () => existsSync(this.socket));
  }

  private settings(): string {
    return `<?php
define("DB_HOST", "localhost:${this.socket}");
define("DB_NAME", "wordpress");
define("DB_USER", "root");
define("DB_PASSWORD", "");
define("DB_CHARSET", "utf8mb4");
define("WP_HOME", "${this.url("")}");
define("WP_SITEURL", WP_HOME);
define("WP_HTTP_BLOCK_EXTERNAL", true);
define("DISABLE_WP_CRON", true);
define("AUTOMATIC_UPDATER_DISABLED", true);
define("DISALLOW_FILE_MODS", true);
$table_prefix = "wp_";
require ABSPATH . "wp-settings.php";
`;
  }
}
