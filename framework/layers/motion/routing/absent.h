/* Meshes, waypoint networks and flow fields are not linked in yet. */
typedef struct lam_mesh lam_mesh;
static inline void *absent(lam_error *error) {
    lam_error_set(error, LAM_UNSUPPORTED, "not built yet");
    return NULL;
}
#define lam_mesh_destroy(x) (void)0
#define lam_mesh_transfer(x, y) (void)1
#define lam_mesh_pathfinder(x, y) absent(y)
#define lam_waypoints_destroy(x) (void)0
#define lam_waypoints_transfer(x, y) (void)0
#define lam_waypoints_pathfinder(x, y) absent(y)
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
