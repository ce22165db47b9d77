<?php
// Installs the site with the password given, a category, and three posts to edit in bulk.
define('WP_INSTALLING', true);
function wp_new_blog_notification() {}
require __DIR__ . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Harbour news', 'ann', 'ann@example.test', false, '', $argv[1]);
update_option('show_avatars', 0);
update_option('permalink_structure', '');
wp_insert_term('Events', 'category');
foreach (['Tide tables', 'Mooring fees', 'Winter hours'] as $title) {
    wp_insert_post(['post_title' => $title, 'post_content' => 'To follow.', 'post_status' => 'publish', 'post_author' => 1]);
}
