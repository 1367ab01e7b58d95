/* A small program with many shapes of frame and of debug information, to compile into seeds. */
typedef struct Task {
    struct Task *next;
    enum {
        READY,
        BLOCKED
    } state;
    union {
        struct {
            unsigned registers[4];
        } saved;
    };
} Task;

Task *current;
void (*volatile hook)(volatile char *);

static inline unsigned saved(const Task *task, unsigned index)
{
    return task->state == READY ? task->saved.registers[index % 4] : 0;
}

__attribute__((noinline)) static void large(unsigned index)
{
    volatile char buffer[5000];
    buffer[index] = (char)saved(current, index);
    hook(buffer);
}

__attribute__((noinline)) static void variable(unsigned size)
{
    hook(__builtin_alloca(size + 1));
}

int main(void)
{
    for (unsigned i = 0; current; i++) {
        switch (saved(current, i)) {
        case 0:
            large(i);
            break;
        case 1:
            variable(i);
            break;
        case 2:
            current = current->next;
            break;
        case 3:
            return 1;
        case 4:
            hook(0);
            break;
        case 5:
            __builtin_trap();
        }
    }
    return 0;
}
