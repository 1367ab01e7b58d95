/* For the boards' assembly: functions with a type and a size, as `firmprof prepare` needs. */
#define FUNCTION(name) .global name; .type name, %function; name:
#define END(name) .size name, . - name
