#include "report/live.h"

#include "base/units.h"
#include "os/process.h"

#include <curses.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum { LABEL_WIDTH = 9, LEAST_MESSAGES = 4, MOST_BARS = 3 };

static SCREEN *screen;
static volatile sig_atomic_t asked_to_suspend;

static void note_suspend(int number)
{
    asked_to_suspend = number;
}

static bool in_foreground(void)
{
    return tcgetpgrp(STDERR_FILENO) == getpgrp();
}

bool live_open(void)
{
    if (!in_foreground())
        return false;
    /* curses' own handler would draw over the shell after `bg`. */
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = note_suspend, .sa_flags = SA_RESTART},
              NULL);
    screen = newterm(NULL, stderr, stdin);
    if (screen && tigetstr("cup")) {
        typeahead(-1);
        noecho();
        curs_set(0);
        return true;
    }
    live_close();
    return false;
}

void live_close(void)
{
    if (screen && !isendwin())
        endwin();
    if (screen)
        delscreen(screen);
    screen = NULL;
    signal(SIGTSTP, SIG_DFL);
}

/* Cut at the right edge. Nothing is drawn in the last column, where curses would wrap. */
static void put(int row, int column, attr_t style, const char *text)
{
    if (row < LINES && column < COLS - 1) {
        attrset(style);
        mvaddnstr(row, column, text, COLS - 1 - column);
    }
}

static void put_bar(int row, const char *label, double share, const char *text)
{
    char bar[41] = "";
    size_t width = (size_t)MIN((int)sizeof bar - 1, MAX(0, (COLS - LABEL_WIDTH - 24) * 2 / 3));
    memset(bar, '.', width);
    memset(bar, '#', (size_t)(MIN(1, MAX(0, share)) * (double)width));
    put(row, 0, A_BOLD, label);
    put(row, LABEL_WIDTH, A_NORMAL, text_format("%s %s", bar, text));
}

/* Finished phases make way on a narrow terminal. */
static void put_phases(int row, const struct scene *scene)
{
    int column = 0, needed = 2;
    for (size_t i = 0; i <= scene->phase && i < scene->phases.count; i++)
        needed += (int)strlen(scene->phases.items[i]) + 1;
    for (size_t i = 0; i < scene->phases.count; i++) {
        const char *name = scene->phases.items[i];
        if (i < scene->phase && needed > COLS) {
            needed -= (int)strlen(name) + 1;
            continue;
        }
        name = i == scene->phase ? text_format("[%s]", name) : name;
        put(row, column, i == scene->phase ? A_BOLD : i < scene->phase ? A_NORMAL : A_DIM, name);
        column += (int)strlen(name) + 1;
    }
}

/* Returns the next free row. The end of a name says the most. */
static int put_running(int row, const struct scene *scene)
{
    enum { NAME_COLUMN = LABEL_WIDTH + 18 };
    int messages = MIN((int)scene->messages.count, LEAST_MESSAGES);
    size_t room = (size_t)MAX(1, LINES - row - 1 - messages);
    if (scene->running.count)
        put(row, 0, A_BOLD, "running");
    for (size_t i = 0; i < MIN(room, scene->running.count); i++, row++) {
        const struct reservation *holder = &scene->running.items[i];
        int extra = (int)strlen(holder->name) - MAX(1, COLS - 1 - NAME_COLUMN);
        put(row, LABEL_WIDTH, A_NORMAL,
            i + 1 == room && scene->running.count > room
                ? text_format("and %zu more", scene->running.count - i)
                : text_format("%6s %9s  %s", duration_text(clock_seconds() - holder->since),
                              size_text(holder->bytes), holder->name + MAX(0, extra)));
    }
    return row + (scene->running.count > 0);
}

static void follow_terminal(void)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_row && window.ws_col &&
        is_term_resized(window.ws_row, window.ws_col)) {
        resizeterm(window.ws_row, window.ws_col);
        clear();
    }
}

void live_draw(const struct scene *scene)
{
    if (asked_to_suspend) {
        asked_to_suspend = 0;
        endwin();
        raise(SIGSTOP);
    }
    if (!in_foreground())
        return;
    follow_terminal();
    erase();
    put(0, 0, A_BOLD, scene->title);
    put_phases(1, scene);
    int row = 3;
    LIST_EACH (step, scene->steps) {
        put(row++, 0, A_NORMAL, text_format("%s: %s", step->id, step->text));
        if (step->share >= 0 && scene->steps.count <= MOST_BARS)
            put_bar(row++, "progress", step->share, text_format("%d%%", (int)(step->share * 100)));
    }
    put_bar(row, "memory", (double)scene->memory / (double)scene->budget,
            text_format("%s of %s", size_text(scene->memory), size_text(scene->budget)));
    row = put_running(row + 2, scene);
    size_t shown = MIN(scene->messages.count, (size_t)MAX(0, LINES - row));
    for (size_t i = scene->messages.count - shown; i < scene->messages.count; i++)
        put(row++, 0, A_NORMAL, scene->messages.items[i]);
    refresh();
}
