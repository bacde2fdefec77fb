#include "atlas.h"

#include "file.h"

#include <lamina/addons/data/aseprite.h>
#include <lamina/base/number.h>

#include <string.h>

/* Of all its layers. */
static uint32_t count_frames(const lam_sheet *sheet) {
    return sheet->frame_count * (sheet->layer_count > 0 ? sheet->layer_count : 1);
}

static lam_status check_frames(const shell_atlas *atlas, const char *path, lam_error *error) {
    const lam_image_part whole = lam_image_whole(atlas->image);
    for (uint32_t i = 0; i < count_frames(atlas->sheet); i++) {
        const lam_sheet_area area = atlas->sheet->frames[i].area;
        if (area.width > whole.width - area.x || area.height > whole.height - area.y) {
            return lam_error_set(error, LAM_BAD_DATA,
                                 "%s: frame %u lies outside the picture, which is %d by %d pixels",
                                 path, i, whole.width, whole.height);
        }
    }
    return LAM_OK;
}

static lam_status load_picture(shell_atlas *atlas, lam_loader loader, const char *sheet_path,
                               lam_error *error) {
    const char *name = atlas->sheet->image;
    if (!name) {
        return lam_error_set(error, LAM_BAD_DATA, "%s: 'meta' names no 'image'", sheet_path);
    }
    const char *slash = strrchr(sheet_path, '/');
    char path[2 * SHELL_PATH_LENGTH];
    lam_format(path, sizeof path, "%.*s%s",
               slash && *name != '/' ? (int)(slash + 1 - sheet_path) : 0, sheet_path, name);
    lam_writer bytes = {0};
    lam_error reason = {0};
    const bool is_read = loader.load(loader.user, path, &bytes, &reason) == LAM_OK;
    atlas->image = is_read ? lam_image_read_png(bytes.bytes, bytes.size, NULL, &reason) : NULL;
    lam_writer_release(&bytes);
    if (!atlas->image) {
        return lam_error_set(error, reason.status == LAM_NO_MEMORY ? LAM_NO_MEMORY : LAM_BAD_DATA,
                             "%s: %s", is_read ? path : sheet_path, reason.message);
    }
    return check_frames(atlas, sheet_path, error);
}

lam_status shell_atlas_load(shell_atlas *atlas, lam_draft *draft, const char *path,
                            lam_error *error) {
    *atlas = (shell_atlas){0};
    lam_writer text = {0};
    lam_status status = draft->loader.load(draft->loader.user, path, &text, error);
    lam_write_bytes(&text, "", 1);
    if (status == LAM_OK && text.failed) {
        status = lam_error_set(error, LAM_NO_MEMORY, "out of memory for '%s'", path);
    } else if (status == LAM_OK) {
        atlas->sheet =
            lam_aseprite_read(draft, &(lam_file){path, (const char *)text.bytes, text.size - 1});
        status = atlas->sheet ? load_picture(atlas, draft->loader, path, error)
                              : lam_draft_error(draft, error);
    }
    lam_writer_release(&text);
    if (status != LAM_OK) {
        lam_image_destroy(atlas->image);
        *atlas = (shell_atlas){0};
    }
    return status;
}

uint32_t shell_atlas_frame_at(const shell_atlas *atlas, const lam_sheet_tag *tag, float seconds) {
    const lam_sheet_frame *frames = atlas->sheet->frames;
    const lam_sheet_tag lap = {tag->name, tag->from, tag->to, tag->direction};
    const uint64_t length = lam_sheet_tag_length(&lap);
    float total = 0;
    for (uint64_t step = 0; step < length; step++) {
        total += frames[lam_sheet_tag_frame(&lap, step)].seconds;
    }
    float left = fmodf(seconds, total);
    for (uint64_t step = 0; step < length; step++) {
        const uint32_t frame = lam_sheet_tag_frame(&lap, step);
        left -= frames[frame].seconds;
        if (left < 0) {
            return frame;
        }
    }
    return tag->from;
}

static void draw_layer(const lam_sheet_frame *found, lam_canvas *canvas, lam_vec2 least,
                       lam_vec2 most, lam_sprite style) {
    const lam_sheet_area area = found->area;
    if (area.width != found->width || area.height != found->height) {
        const lam_vec2 pixel = {(most.x - least.x) / (float)found->width,
                                (most.y - least.y) / (float)found->height};
        const lam_vec2 half = {(float)area.width * pixel.x / 2, (float)area.height * pixel.y / 2};
        lam_vec2 shift = {(float)found->left * pixel.x + half.x - (most.x - least.x) / 2,
                          (float)found->top * pixel.y + half.y - (most.y - least.y) / 2};
        shift = lam_vec2_make(style.flip_x ? -shift.x : shift.x, style.flip_y ? -shift.y : shift.y);
        const lam_vec2 middle =
            lam_vec2_advance(lam_vec2_rotate(shift, lam_vec2_from_angle(style.angle)),
                             lam_vec2_add(least, most), 0.5f);
        least = lam_vec2_subtract(middle, half);
        most = lam_vec2_add(middle, half);
    }
    style.part = (lam_image_part){area.x, area.y, area.width, area.height};
    lam_canvas_sprite(canvas, least, most, &style);
}

void shell_atlas_draw(const shell_atlas *atlas, lam_canvas *canvas, uint32_t frame, lam_vec2 least,
                      lam_vec2 most, lam_sprite style) {
    const lam_sheet *sheet = atlas->sheet;
    if (!sheet || frame >= sheet->frame_count) {
        return;
    }
    style.image = atlas->image;
    for (uint32_t i = frame; i < count_frames(sheet); i += sheet->frame_count) {
        draw_layer(&sheet->frames[i], canvas, least, most, style);
    }
}
