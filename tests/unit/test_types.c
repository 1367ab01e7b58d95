#include "image/types.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <gio/gio.h>
#include <glib/gstdio.h>

static const char source[] = "enum state { BLOCKED = 3, READY };\n"
                             "typedef struct task {\n"
                             "    char flag;\n"
                             "    union { enum state state; int raw; };\n"
                             "    struct { short pad; unsigned *regs; } context;\n"
                             "    char name[16];\n"
                             "} Task;\n"
                             "static Task *volatile current;\n"
                             "Task *table[5];\n"
                             "void start(void) { current = table[current->flag]; }\n";

static Image *compile(const char *debug_flag)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_autoptr(GSubprocess) compiler = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE, NULL, "arm-none-eabi-gcc", "-O2", debug_flag,
        "-fno-short-enums", "-nostdlib", "-e", "start", "-xc", "-", "-o", path, NULL);
    assert_true(g_subprocess_communicate_utf8(compiler, source, NULL, NULL, NULL, NULL));
    Image *image = image_open(path, NULL);
    g_unlink(path);
    assert_non_null(image);
    return image;
}

static void test_layout(void **state)
{
    g_autoptr(Image) image = compile(*state);
    uint64_t address, offset;
    Type type, task, member;
    assert_true(types_variable(image, "table", &address, &type));
    assert_int_equal(address, image_symbol(image, "table")->address);
    assert_int_equal(type.kind, TYPE_ARRAY);
    assert_int_equal(type.length, 5);

    assert_true(types_variable(image, "current", &address, &type));
    assert_int_equal(address, image_symbol(image, "current")->address);
    assert_int_equal(type.kind, TYPE_POINTER);
    assert_int_equal(type.size, 4);
    assert_true(types_target(&type, &task));
    assert_int_equal(task.size, 32);

    assert_true(types_member(&task, "context.regs", &offset, &member));
    assert_int_equal(offset, 12);
    assert_true(types_member(&task, "name", &offset, &member));
    assert_int_equal(offset, 16);
    assert_int_equal(member.length, 16);
    assert_true(types_member(&task, "state", &offset, &member));
    assert_int_equal(offset, 4);
    int64_t value;
    assert_true(types_enumerator(&member, "READY", &value));
    assert_int_equal(value, 4);

    assert_true(types_named(image, "Task", &type));
    assert_int_equal(type.size, 32);
    assert_false(types_member(&task, "context.missing", &offset, &member));
    assert_false(types_variable(image, "missing", &address, &type));
}

static void test_without_debug_information(void **state)
{
    (void)state;
    g_autoptr(Image) image = compile("-g0");
    assert_false(types_variable(image, "table", &(uint64_t){0}, &(Type){0}));
    g_autoptr(GError) error = NULL;
    assert_false(image_require_debug_info(image, &error));
    assert_non_null(strstr(error->message, "-g"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_layout, "-gdwarf-2"),
        cmocka_unit_test_prestate(test_layout, "-gdwarf-5"),
        cmocka_unit_test(test_without_debug_information),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
