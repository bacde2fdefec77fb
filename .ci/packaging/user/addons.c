/* A user's program that calls every add-on, so that each must link and load. */
#include <lamina/addons/bake.h>
#include <lamina/addons/chipmunk.h>
#include <lamina/addons/data.h>
#include <lamina/addons/inspector.h>
#include <lamina/addons/lua.h>
#include <lamina/addons/nats/bridge.h>
#include <lamina/addons/sdl.h>
#include <lamina/lamina.h>

#include <chipmunk/chipmunk.h>
#include <stdio.h>

int main(void) {
    lam_error error = {0};
    lam_world *world = lam_world_create(&(lam_world_def){.layers = lam_layers_standard()}, &error);
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){0}, &error);
    const lam_file file = {.path = "idler.yaml",
                           .text = "name: idler\nbehavior: [{name: idle, do: lua, code: wait()}]"};
    const lam_vec2 corners[] = {{0, 0}, {9, 0}, {0, 9}};
    const lam_bake_shape room = {.points = corners, .point_count = LAM_COUNT(corners)};
    lam_mesh *mesh = lam_bake_mesh(&(lam_bake_def){.floors = &room, .floor_count = 1}, &error);
    lam_inspector *inspector =
        lam_inspector_create(&(lam_inspector_def){.inspected = {.world = world}}, &error);
    const lam_bridge_def link = {.name = "game", .peer = "mind", .topics_out = "act"};
    lam_bridge *bridge = lam_bridge_create(world, &link, &error);
    cpSpace *space = cpSpaceNew();
    lam_chipmunk *physics = lam_chipmunk_create(world, &(lam_chipmunk_def){.space = space});
    const bool works = world && canvas && mesh && inspector && bridge && physics &&
                       lam_lua_attach(world, NULL) == LAM_OK &&
                       lam_data_read_archetype(world, &file, &error).id != 0 &&
                       lam_world_step(world) == LAM_OK && lam_world_tick(world) == 1;
    printf("the installed libraries %s%s\n", works ? "work" : "fail: ", error.message);
    lam_bridge_destroy(bridge);
    lam_inspector_destroy(inspector);
    lam_mesh_destroy(mesh);
    lam_canvas_destroy(canvas);
    lam_world_destroy(world);
    cpSpaceFree(space);
    return works ? 0 : 1;
}
