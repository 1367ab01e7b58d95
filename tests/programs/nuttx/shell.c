/* Types NSH commands into the real port, on a "kernel" of one task and one file. What the file
 * holds in the end goes out through the UART. */
#include <board.h>
#include <stdbool.h>

#define main firmprof_main
#include "../../../firmware/os/nuttx/firmprof_main.c"
#undef main

#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))
#define TYPE(...) type((char *[]){"firmprof", __VA_ARGS__, NULL})
#define STACK_BYTES 4096

struct tcb_s *g_running_tasks[CONFIG_SMP_NCPUS];
static uint8_t contents[16384];
static size_t length;
static bool is_open;

int file_open(struct file *file, const char *path, int flags, ...)
{
    (void)file;
    (void)flags;
    CHECK(!is_open);
    is_open = strcmp(path, "/tmp/capture") == 0;
    return is_open ? 0 : -1;
}

ssize_t file_write(struct file *file, const void *bytes, size_t size)
{
    (void)file;
    CHECK(is_open && size <= sizeof contents - length);
    memcpy(contents + length, bytes, size);
    length += size;
    return (ssize_t)size;
}

int file_truncate(struct file *file, off_t size)
{
    (void)file;
    length = (size_t)size;
    return 0;
}

int file_close(struct file *file)
{
    (void)file;
    is_open = false;
    return 0;
}

/* The thread never runs: the task polls in its place. */
int kthread_create(const char *name, int priority, int stack, int (*entry)(int, char **),
                   char *const arguments[])
{
    (void)name, (void)priority, (void)stack, (void)entry, (void)arguments;
    return 2;
}

#define SUCCEEDS(function, ...)                                                                    \
    int function(__VA_ARGS__)                                                                      \
    {                                                                                              \
        return 0;                                                                                  \
    }
#define UNUSED __attribute__((unused))
SUCCEEDS(nxsem_post, UNUSED sem_t *semaphore)
SUCCEEDS(nxsem_wait_uninterruptible, UNUSED sem_t *semaphore)
SUCCEEDS(nxsem_tickwait_uninterruptible, UNUSED sem_t *semaphore, UNUSED uint32_t ticks)
SUCCEEDS(nxmutex_lock, UNUSED mutex_t *mutex)
SUCCEEDS(nxmutex_unlock, UNUSED mutex_t *mutex)
SUCCEEDS(usleep, UNUSED useconds_t microseconds)

static int type(char **words)
{
    int count = 0;
    while (words[count])
        count++;
    return firmprof_main(count, words);
}

__attribute__((noinline)) void work(uint32_t milliseconds)
{
    for (uint32_t began = board_microseconds(); board_microseconds() - began < 1000 * milliseconds;)
        firmprof_poll();
}

int main(void)
{
    static struct tcb_s task = {.pid = 3, .name = "before", .adj_stack_size = STACK_BYTES};
    task.stack_base_ptr = (char *)__builtin_dwarf_cfa() - STACK_BYTES;
    g_running_tasks[0] = &task;

    CHECK(TYPE("stop") && TYPE("start") && TYPE("start", "-r") && TYPE("start", "-r", "5x"));
    CHECK(!TYPE("start", "/tmp/capture"));
    work(50);
    CHECK(!TYPE("stop") && !is_open);

    size_t kept = length;
    CHECK(TYPE("start", "-r", "99999999", "/tmp/capture") && !is_open && length == kept);

    CHECK(!TYPE("start", "-r", "2000", "/tmp/capture") && TYPE("start", "/tmp/capture"));
    work(100);
    strcpy(task.name, "renamed");
    work(300);
    CHECK(!TYPE("stop"));

    for (size_t sent = 0; sent < length;)
        sent += (size_t)board_uart_put(contents[sent]);
    return 0;
}
