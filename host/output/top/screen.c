#include "output/top/screen.h"

#include <curses.h>
#include <unistd.h>

#include "base/progress.h"
#include "output/top/recent.h"
#include "output/words.h"

#define ESCAPE 27

Screen *screen_open(GError **error)
{
    /* Standard input may be the stream. */
    FILE *keyboard = isatty(STDOUT_FILENO) ? fopen("/dev/tty", "re") : NULL;
    progress_silence();
    SCREEN *terminal = keyboard ? newterm(NULL, stdout, keyboard) : NULL;
    if (!terminal) {
        if (keyboard)
            fclose(keyboard);
        fail(error, "top needs a terminal, with TERM set; in a script, use 'firmprof record' and "
                    "'firmprof report'");
        return NULL;
    }
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    curs_set(0);
    set_escdelay(50);
    Screen screen = {.opened = g_array_new(FALSE, FALSE, sizeof(FunctionName)),
                     .rows = g_array_new(FALSE, FALSE, sizeof(TopRow)),
                     .terminal = terminal,
                     .keyboard = keyboard};
    return g_memdup2(&screen, sizeof screen);
}

void screen_suspend(void)
{
    if (!isendwin())
        endwin();
}

void screen_close(Screen *screen)
{
    if (!screen)
        return;
    screen_suspend();
    delscreen(screen->terminal);
    fclose(screen->keyboard);
    snapshot_free(screen->snapshot);
    g_array_unref(screen->opened);
    g_array_unref(screen->rows);
    for (int i = 0; i < SCREEN_LOG_LINES; i++)
        g_free(screen->log[i]);
    g_free(screen->counts);
    g_free(screen->trouble);
    g_free(screen);
}

void screen_add_log(Screen *screen, const char *line)
{
    g_free(screen->log[0]);
    memmove(screen->log, screen->log + 1, (SCREEN_LOG_LINES - 1) * sizeof *screen->log);
    screen->log[SCREEN_LOG_LINES - 1] = g_strdup(line);
}

/* Draws as much as fits on the row, and returns the rest. */
static const char *put(int row, attr_t style, const char *text)
{
    const char *end = text;
    for (int width = 0; *end; end = g_utf8_next_char(end))
        if ((width += g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1) > COLS)
            break;
    if (row >= 0 && row < LINES) {
        mvaddnstr(row, 0, text, (int)(end - text));
        mvchgat(row, 0, -1, style, 0, NULL);
    }
    return end;
}

/* Returns the next free row. */
static int put_wrapped(int row, int most, attr_t style, const char *text)
{
    while (text && *text && most--)
        text = put(row++, style, text);
    return row;
}

static bool same_function(FunctionName a, FunctionName b)
{
    return a.name == b.name && a.file == b.file;
}

static const FunctionName *opened_function(const Screen *screen)
{
    return screen->opened->len
               ? &g_array_index(screen->opened, FunctionName, screen->opened->len - 1)
               : NULL;
}

static int compare_rows(const void *left, const void *right, void *data)
{
    const TopRow *a = left, *b = right;
    TopSort sort = ((const Screen *)data)->sort;
    double difference = sort == SORT_SELF    ? b->self - a->self
                        : sort == SORT_TOTAL ? b->total - a->total
                                             : 0;
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : strcmp(a->function.name, b->function.name);
}

static void choose_rows(Screen *screen)
{
    const FunctionName *callee = opened_function(screen);
    g_array_set_size(screen->rows, 0);
    const GArray *all = !screen->snapshot ? NULL
                        : callee          ? screen->snapshot->calls
                                          : screen->snapshot->functions;
    for (guint i = 0; all && i < all->len; i++)
        if (!callee || same_function(g_array_index(all, TopRow, i).callee, *callee))
            g_array_append_val(screen->rows, g_array_index(all, TopRow, i));
    g_array_sort_with_data(screen->rows, compare_rows, screen);

    screen->cursor = 0;
    for (guint i = 0; i < screen->rows->len; i++)
        if (same_function(g_array_index(screen->rows, TopRow, i).function, screen->chosen))
            screen->cursor = (int)i;
}

static int draw_heading(const Screen *screen)
{
    const Snapshot *snapshot = screen->snapshot;
    g_autofree char *title = g_strdup_printf(
        "firmprof top: %s, %s samples%s",
        screen->whole_run ? "the whole run" : "the last " G_STRINGIFY(RECENT_SECONDS) " s",
        words_count(snapshot ? snapshot->samples : 0).text, screen->paused ? "   PAUSED" : "");
    put(0, A_BOLD, title);
    int row = put_wrapped(1, 1, A_NORMAL, screen->counts);
    if (snapshot) {
        row = put_wrapped(row, 2, A_NORMAL, snapshot->load->str);
        row = put_wrapped(row, 3, A_NORMAL, snapshot->owners->str);
    }
    return put_wrapped(row, 3, A_BOLD, screen->trouble) + 1;
}

static void draw_table(Screen *screen, int top, int bottom)
{
    const FunctionName *callee = opened_function(screen);
    const char *marks[SORT_COUNT] = {" ", " ", ""};
    marks[screen->sort] = "*";
    g_autofree char *titles =
        callee ? g_strdup_printf("   Share            Samples  Callers of %s", callee->name)
               : g_strdup_printf("    Self%s         Total%s  Function%s", marks[SORT_SELF],
                                 marks[SORT_TOTAL], marks[SORT_NAME]);
    put(top++, A_REVERSE, titles);

    screen->page = MAX(bottom - top, 1);
    screen->scroll = CLAMP(screen->scroll, screen->cursor - screen->page + 1, screen->cursor);
    for (int i = screen->scroll; i < (int)screen->rows->len && top < bottom; i++) {
        const TopRow *row = &g_array_index(screen->rows, TopRow, i);
        g_autofree char *text = g_strdup_printf(
            "%8s %-7s%*s%s%s", words_share(row->self).text, words_margin(row->margin).text,
            callee ? 12 : 8, callee ? words_count(row->samples).text : words_share(row->total).text,
            callee ? "  " : "   ", row->function.name);
        put(top++, i == screen->cursor ? A_STANDOUT | A_BOLD : A_NORMAL, text);
    }
    if (callee && !screen->rows->len)
        put(top, A_NORMAL, "    no callers were sampled");
}

void screen_draw(Screen *screen)
{
    erase();
    choose_rows(screen);
    int bottom = LINES - 1;
    put(bottom, A_REVERSE,
        "q quit  p pause  s sort  w recent/whole  arrows move  Enter callers  Esc back");
    for (int i = SCREEN_LOG_LINES; i-- && screen->log[i] && LINES >= 16;)
        put(--bottom, A_DIM, screen->log[i]);
    draw_table(screen, draw_heading(screen), bottom);
    refresh();
}

static void move_cursor(Screen *screen, int rows)
{
    int last = (int)screen->rows->len - 1;
    if (last >= 0)
        screen->chosen =
            g_array_index(screen->rows, TopRow, CLAMP(screen->cursor + rows, 0, last)).function;
}

static void open_callers(Screen *screen)
{
    if (screen->rows->len)
        g_array_append_val(screen->opened,
                           g_array_index(screen->rows, TopRow, screen->cursor).function);
    screen->chosen = (FunctionName){0};
}

static void go_back(Screen *screen)
{
    const FunctionName *opened = opened_function(screen);
    screen->chosen = opened ? *opened : (FunctionName){0};
    if (opened)
        g_array_set_size(screen->opened, screen->opened->len - 1);
}

bool screen_answer_key(Screen *screen, int timeout_ms)
{
    timeout(timeout_ms);
    int key = getch();
    switch (key) {
    case 'q':
        screen->quit = true;
        break;
    case 'p':
    case ' ':
        screen->paused = !screen->paused;
        break;
    case 'w':
        screen->whole_run = !screen->whole_run;
        screen->paused = false;
        break;
    case 's':
        screen->sort = (screen->sort + 1) % SORT_COUNT;
        screen->chosen = (FunctionName){0};
        break;
    case 'k':
    case KEY_UP:
    case KEY_PPAGE:
        move_cursor(screen, key == KEY_PPAGE ? -screen->page : -1);
        break;
    case 'j':
    case KEY_DOWN:
    case KEY_NPAGE:
        move_cursor(screen, key == KEY_NPAGE ? screen->page : 1);
        break;
    case '\n':
    case KEY_ENTER:
    case KEY_RIGHT:
        open_callers(screen);
        break;
    case ESCAPE:
    case KEY_LEFT:
    case KEY_BACKSPACE:
        go_back(screen);
        break;
    default:
        break;
    }
    return key != ERR;
}
