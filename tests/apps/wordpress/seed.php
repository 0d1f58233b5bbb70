<?php
// Installs the WordPress in ./site and fills it.
[, $socket, $user, $password, $post_with_blocks] = $argv;
(new mysqli("localhost", "root", "", "", 0, $socket))->query("CREATE DATABASE wordpress");

// WordPress's own wp_mail would call the machine's sendmail.
mkdir("site/wp-content/mu-plugins");
file_put_contents("site/wp-content/mu-plugins/offline.php", '<?php
add_filter("pre_wp_mail", "__return_true");
// Emoji pictures come from another host, and the checks would ask one.
add_filter("emoji_svg_url", fn() => home_url("/"));
add_filter("pre_http_request", fn() => new WP_Error("offline", "This site is offline."));
foreach (["core", "plugins", "themes"] as $part) remove_action("admin_init", "_maybe_update_$part");
');

define("WP_INSTALLING", true);
require "site/wp-load.php";
require ABSPATH . "wp-admin/includes/upgrade.php";
$author = wp_install("Workshop", $user, "$user@example.test", false, "", $password)["user_id"];
wp_set_current_user($author);
update_option("show_avatars", 0);
update_option("default_pingback_flag", 0);
update_user_meta($author, "wp_persisted_preferences", [
    "core/edit-post" => ["welcomeGuide" => false],
    "_modified" => gmdate("c"),
]);

function paragraph($text) {
    return "<!-- wp:paragraph -->\n<p>$text</p>\n<!-- /wp:paragraph -->";
}

$tags = ["wood", "metal", "glue", "paint", "tools"];
for ($n = 1; $n <= 24; $n++) {
    wp_insert_post([
        "post_title" => "Workshop note $n",
        "post_content" => paragraph("What was made on day $n."),
        "post_status" => $n % 6 ? "publish" : "draft",
        "post_date" => sprintf("2024-03-%02d 10:00:00", $n),
        "tags_input" => [$tags[$n % 5], $tags[($n + 2) % 5]],
    ]);
}
wp_insert_post([
    "import_id" => $post_with_blocks,
    "post_title" => "Building a bench",
    "post_content" => implode("\n\n", [
        paragraph("Start with <strong>dry</strong> boards."),
        "<!-- wp:heading -->\n<h2>The legs</h2>\n<!-- /wp:heading -->",
        paragraph("Cut four legs of one length."),
    ]),
    "post_status" => "publish",
    "tags_input" => ["wood"],
]);
