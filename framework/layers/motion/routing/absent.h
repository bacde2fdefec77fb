/* Flow fields are not linked in yet. */
#define lam_flow_set_destroy(x) (void)0
#define lam_flow_set_transfer(x, y) (void)0
#define lam_flow_set_create(...) NULL
#define lam_flow_set_want(a, b, c, d) lam_error_set(d, LAM_LIMIT, "%u", c)
#define lam_flow_set_run(a, b, c) LAM_OK
#define lam_flow_set_find(a, b) ((void)(b), NULL)
#define lam_flow_at(a, b)                                                                          \
    (lam_flow_reading) {                                                                           \
        0                                                                                          \
    }
