#include "tiled_maps.h"

#include <lamina/base/number.h>

#include <string.h>

/* Each ' stands for a ". */
static const lam_file KEEP[] = {
    {"maps/keep.tmx",
     "<?xml version='1.0' encoding='UTF-8'?>\n"
     "<map version='1.10' class='castle' orientation='orthogonal' width='2' height='2'\n"
     " tilewidth='16' tileheight='16' backgroundcolor='#102030'>\n"
     " <properties>\n"
     "  <property name='title'>Two &amp;\n"
     "lines</property>\n"
     "  <property name='lives' type='int' value='-3'/>\n"
     "  <property name='drag' type='float' value='0.25'/>\n"
     "  <property name='dark' type='bool' value='true'/>\n"
     "  <property name='fog' type='color' value='#80ff0000'/>\n"
     "  <property name='tune' type='file' value='../music/keep.ogg'/>\n"
     "  <property name='stats' type='class' propertytype='Stats'><properties>\n"
     "   <property name='health' type='int' value='7'/>\n"
     "   <property name='mind' type='file' value='king.yaml'/>\n"
     "   <property name='post' type='object' value='5'/>\n"
     "   <property name='arms' type='class'><properties>\n"
     "    <property name='sharp' type='bool' value='true'/></properties></property>\n"
     "  </properties></property>\n"
     "  <property name='waves' type='list'><item type='int' value='4'/><item "
     "value='boss'/></property>\n"
     " </properties>\n"
     " <tileset firstgid='11' source='../sets/things.tsx'/>\n"
     " <tileset firstgid='1' name='floor' tilewidth='16' tileheight='16' margin='1' spacing='2'\n"
     "  objectalignment='center'><image source='floor.png' width='54' height='36'/></tileset>\n"
     " <group name='outer' offsetx='100' offsety='10' opacity='0.5' parallaxx='2' "
     "tintcolor='#ff8000'>\n"
     "  <group name='inner' offsetx='-20' visible='0'>\n"
     "   <layer name='ground' width='2' height='2' offsety='1' opacity='0.5' parallaxx='0.25'\n"
     "    tintcolor='#80ffff'><data encoding='csv'>1,0,2147483654,1610612751</data></layer>\n"
     "   <objectgroup name='secrets'><object id='1' name='key' x='1' "
     "y='2'><point/></object></objectgroup>\n"
     "  </group>\n"
     "  <imagelayer name='sky' repeatx='1'><image source='sky.png'/></imagelayer>\n"
     " </group>\n"
     " <objectgroup name='things'>\n"
     "  <object id='9' name='door' type='trigger' x='10' y='20' width='30' height='40' "
     "rotation='90'/>\n"
     "  <object id='3' name='pond' class='trigger' x='0' y='0' width='8' "
     "height='4'><ellipse/></object>\n"
     "  <object id='4' name='yard' x='5' y='5'><polygon points='0,0 10,0 0,-2.5'/></object>\n"
     "  <object id='5' name='beat' x='1' y='1'><polyline points='0,0 7,0'/></object>\n"
     "  <object id='6' name='note' x='0' y='0' width='9' height='9'><text "
     "wrap='1'>Hello</text></object>\n"
     "  <object id='7' name='bare' gid='2147483663' x='32' y='64'/>\n"
     "  <object id='8' name='rug' gid='2' x='32' y='64' width='8' height='4'/>\n"
     "  <object id='10' template='kinds/guard.tx' x='0' y='48'/>\n"
     "  <object id='11' template='kinds/guard.tx' name='captain' x='0' y='48' "
     "width='48'><properties>\n"
     "   <property name='speed' type='float' value='9'/>\n"
     "   <property name='route' type='object' value='5'/></properties></object>\n"
     "  <object id='12' name='log' x='0' y='0' width='8' height='4'><capsule/></object>\n"
     " </objectgroup>\n"
     "</map>\n"},
    {"sets/things.tsx",
     "<tileset name='things' tilewidth='24' tileheight='32' tilecount='2' columns='0'>\n"
     " <tile id='4' type='soldier'>\n"
     "  <properties><property name='speed' type='float' value='1'/>\n"
     "   <property name='team' value='red'/><property name='rank' type='int' "
     "value='1'/></properties>\n"
     "  <image source='soldier.png' width='24' height='32'/>\n"
     "  <objectgroup><object id='1' x='2' y='4' width='20' height='28'/></objectgroup>\n"
     "  <animation><frame tileid='4' duration='250'/><frame tileid='0' "
     "duration='100'/></animation>\n"
     " </tile>\n"
     " <tile id='0'><image source='pot.png' width='8' height='8'/></tile>\n"
     "</tileset>\n"},
    {"maps/kinds/guard.tx", "<template><tileset firstgid='1' source='../../sets/things.tsx'/>\n"
                            " <object name='guard' gid='5' width='12' height='16'><properties>\n"
                            "  <property name='archetype' type='file' value='guard.yaml'/>\n"
                            "  <property name='speed' type='float' value='2'/><property "
                            "name='rank' type='int' value='2'/>\n"
                            " </properties></object></template>\n"},
    {"maps/keep.tmj",
     "{'type': 'map', 'class': 'castle', 'orientation': 'orthogonal', 'width': 2, 'height': 2,\n"
     " 'tilewidth': 16, 'tileheight': 16, 'backgroundcolor': '#102030', 'infinite': false,\n"
     " 'properties': [{'name': 'title', 'type': 'string', 'value': 'Two &\\nlines'},\n"
     "  {'name': 'lives', 'type': 'int', 'value': -3}, {'name': 'drag', 'type': 'float', 'value': "
     "0.25},\n"
     "  {'name': 'dark', 'type': 'bool', 'value': true},\n"
     "  {'name': 'fog', 'type': 'color', 'value': '#80ff0000'},\n"
     "  {'name': 'tune', 'type': 'file', 'value': '..\\/music\\/keep.ogg'},\n"
     "  {'name': 'stats', 'type': 'class', 'propertytype': 'Stats',\n"
     "   'value': {'health': 7, 'mind': 'king.yaml', 'post': 5, 'arms': {'sharp': true}}},\n"
     "  {'name': 'waves', 'type': 'list',\n"
     "   'value': [{'type': 'int', 'value': 4}, {'type': 'string', 'value': 'boss'}]}],\n"
     " 'tilesets': [{'firstgid': 11, 'source': '../sets/things.tsj'},\n"
     "  {'firstgid': 1, 'name': 'floor', 'tilewidth': 16, 'tileheight': 16, 'margin': 1, "
     "'spacing': 2,\n"
     "   'objectalignment': 'center', 'tilecount': 1, 'image': 'floor.png', 'imagewidth': 54, "
     "'imageheight': 36}],\n"
     " 'layers': [\n"
     "  {'type': 'group', 'name': 'outer', 'offsetx': 100, 'offsety': 10, 'opacity': 0.5,\n"
     "   'parallaxx': 2, 'tintcolor': '#ff8000', 'layers': [\n"
     "   {'type': 'group', 'name': 'inner', 'offsetx': -20, 'visible': false, 'layers': [\n"
     "    {'type': 'tilelayer', 'name': 'ground', 'width': 2, 'height': 2, 'offsety': 1, "
     "'opacity': 0.5,\n"
     "     'parallaxx': 0.25, 'tintcolor': '#80ffff', 'data': [1, 0, 2147483654, 1610612751]},\n"
     "    {'type': 'objectgroup', 'name': 'secrets',\n"
     "     'objects': [{'id': 1, 'name': 'key', 'x': 1, 'y': 2, 'point': true}]}]},\n"
     "   {'type': 'imagelayer', 'name': 'sky', 'repeatx': true, 'image': 'sky.png'}]},\n"
     "  {'type': 'objectgroup', 'name': 'things', 'objects': [\n"
     "   {'id': 9, 'name': 'door', 'type': 'trigger', 'x': 10, 'y': 20, 'width': 30, 'height': "
     "40,\n"
     "    'rotation': 90, 'ellipse': false},\n"
     "   {'id': 3, 'name': 'pond', 'class': 'trigger', 'width': 8, 'height': 4, 'ellipse': true},\n"
     "   {'id': 4, 'name': 'yard', 'x': 5, 'y': 5,\n"
     "    'polygon': [{'x': 0, 'y': 0}, {'x': 10, 'y': 0}, {'x': 0, 'y': -2.5}]},\n"
     "   {'id': 5, 'name': 'beat', 'x': 1, 'y': 1, 'polyline': [{'x': 0, 'y': 0}, {'x': 7, 'y': "
     "0}]},\n"
     "   {'id': 6, 'name': 'note', 'width': 9, 'height': 9, 'text': {'text': 'Hello', 'wrap': "
     "true}},\n"
     "   {'id': 7, 'name': 'bare', 'type': '', 'gid': 2147483663, 'x': 32, 'y': 64},\n"
     "   {'id': 8, 'name': 'rug', 'gid': 2, 'x': 32, 'y': 64, 'width': 8, 'height': 4},\n"
     "   {'id': 10, 'template': 'kinds/guard.tj', 'x': 0, 'y': 48},\n"
     "   {'id': 11, 'template': 'kinds/guard.tj', 'name': 'captain', 'x': 0, 'y': 48, 'width': "
     "48,\n"
     "    'properties': [{'name': 'speed', 'type': 'float', 'value': 9},\n"
     "     {'name': 'route', 'type': 'object', 'value': 5}]},\n"
     "   {'id': 12, 'name': 'log', 'width': 8, 'height': 4, 'capsule': true}]}]}\n"},
    {"sets/things.tsj",
     "{'type': 'tileset', 'name': 'things', 'tilewidth': 24, 'tileheight': 32, 'tilecount': 2,\n"
     " 'tiles': [{'id': 4, 'class': 'soldier', 'image': 'soldier.png', 'imagewidth': 24,\n"
     "  'imageheight': 32, 'properties': [{'name': 'speed', 'type': 'float', 'value': 1},\n"
     "   {'name': 'team', 'value': 'red'}, {'name': 'rank', 'type': 'int', 'value': 1}],\n"
     "  'objectgroup': {'objects': [{'id': 1, 'x': 2, 'y': 4, 'width': 20, 'height': 28}]},\n"
     "  'animation': [{'tileid': 4, 'duration': 250}, {'tileid': 0, 'duration': 100}]},\n"
     " {'id': 0, 'image': 'pot.png', 'imagewidth': 8, 'imageheight': 8}]}\n"},
    {"maps/kinds/guard.tj",
     "{'type': 'template', 'tileset': {'firstgid': 1, 'source': '../../sets/things.tsj'},\n"
     " 'object': {'name': 'guard', 'gid': 5, 'width': 12, 'height': 16, 'properties': [\n"
     "  {'name': 'archetype', 'type': 'file', 'value': 'guard.yaml'},\n"
     "  {'name': 'speed', 'type': 'float', 'value': 2}, {'name': 'rank', 'type': 'int', 'value': "
     "2}]}}\n"},
};

enum {
    MOST_BYTES = 4096
};

static const char *requoted(char *copy, const char *text) {
    lam_format(copy, MOST_BYTES, "%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return copy;
}

void shelve_keep(void) {
    static char texts[LAM_COUNT(KEEP)][MOST_BYTES];
    shelf_clear();
    for (uint32_t i = 0; i < LAM_COUNT(KEEP); i++) {
        shelf_put(KEEP[i].path, requoted(texts[i], KEEP[i].text));
    }
}

const lam_tiled_map *loaded(const char *path) {
    static lam_draft draft;
    lam_draft_release(&draft);
    if (!path) {
        return NULL;
    }
    draft.loader = shelf_loader();
    const lam_tiled_map *map = lam_tiled_load(&draft, path);
    CHECK_TEXT(draft.fault_count > 0 ? draft.faults[0].message : "", "");
    REQUIRE(map != NULL);
    return map;
}

const char *faults_of(const char *text) {
    static char result[MOST_BYTES];
    const lam_file file = {"m", strlen(text) < MOST_BYTES ? requoted(result, text) : text};
    lam_draft draft = {.loader = shelf_loader()};
    const bool is_sound = lam_tiled_check(&draft, &file);
    CHECK(is_sound == (draft.failures == 0));
    lam_writer faults = {0};
    lam_draft_write_faults(&draft, &faults);
    lam_format(result, sizeof result, "%s", faults.size > 0 ? (const char *)faults.bytes : "");
    lam_writer_release(&faults);
    lam_draft_release(&draft);
    return result;
}
