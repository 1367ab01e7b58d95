#include "base/browser.h"

#include <gio/gio.h>

/* The address replaces each %s, or else follows the command's words. */
static bool launch(const char *command, const char *uri, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    guint placed = 0;
    for (char **word = words; *word; word++) {
        g_autoptr(GString) text = g_string_new(*word);
        placed += g_string_replace(text, "%s", uri, 0);
        g_strv_builder_add(builder, text->str);
    }
    if (!placed)
        g_strv_builder_add(builder, uri);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return g_spawn_async(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);
}

bool browser_open(const char *path, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *uri = g_file_get_uri(file);
    g_autoptr(GError) cause = NULL;
    const char *chosen = g_getenv("BROWSER");
    g_auto(GStrv) commands = g_strsplit(chosen ? chosen : "", G_SEARCHPATH_SEPARATOR_S, 0);
    for (char **command = commands; *command; command++) {
        g_clear_error(&cause);
        if (launch(*command, uri, &cause))
            return true;
    }
    if (!cause && g_app_info_launch_default_for_uri(uri, NULL, &cause))
        return true;
    return fail(error, "no browser started (%s); set BROWSER, or open %s yourself", cause->message,
                path);
}
