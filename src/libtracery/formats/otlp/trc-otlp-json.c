/* SPDX-License-Identifier: MIT */

/* OTLP/JSON, rewritten as protobuf so that one importer reads both. */

#include "trc-otlp.h"

#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>
#include <math.h>

typedef enum
{
  INTEGER,
  TIME,
  REAL,
  TEXT,
  ID,
  BINARY,
  /* The rest are messages. */
  DATA,
  RESOURCES,
  RESOURCE,
  SCOPES,
  SCOPE,
  PROFILE,
  TABLES,
  VALUE_TYPE,
  SAMPLE,
  STACK,
  LOCATION,
  LINE,
  FUNCTION,
  MAPPING,
  LINK,
  ATTRIBUTE,
  KEY_VALUE,
  ANY_VALUE,
  ARRAY,
  MAP,
  N_TYPES
} Type;

typedef struct
{
  const char *key;
  Type type;
  guint8 numbers[3]; /* in layouts 1.5, 1.7 and 1.10 */
} Member;

#define SAME(number)                                                                               \
  {                                                                                                \
    number, number, number                                                                         \
  }
#define MEMBERS(...) ((const Member[]){ __VA_ARGS__, { NULL } })

/* Only what the importer reads, in every spelling that it has had. */
// clang-format off
static const Member *const schema[N_TYPES] = {
  [DATA] = MEMBERS ({ "resourceProfiles", RESOURCES, SAME (1) },
                    { "dictionary", TABLES, SAME (2) }),
  [RESOURCES] = MEMBERS ({ "resource", RESOURCE, SAME (1) },
                         { "scopeProfiles", SCOPES, SAME (2) }),
  [RESOURCE] = MEMBERS ({ "attributes", KEY_VALUE, SAME (1) }),
  [SCOPES] = MEMBERS ({ "scope", SCOPE, SAME (1) }, { "profiles", PROFILE, SAME (2) }),
  [SCOPE] = MEMBERS ({ "attributes", KEY_VALUE, SAME (3) }),
  [PROFILE] = MEMBERS ({ "sampleType", VALUE_TYPE, SAME (1) },
                       { "samples", SAMPLE, SAME (2) },
                       { "sample", SAMPLE, SAME (2) },
                       { "locationIndices", INTEGER, { 5, 3 } },
                       { "defaultSampleTypeStrindex", INTEGER, { 16 } },
                       { "defaultSampleTypeIndex", INTEGER, { 0, 9 } },
                       { "attributes", KEY_VALUE, { 18 } },
                       { "attributeIndices", INTEGER, { 22, 14, 11 } }),
  [TABLES] = MEMBERS ({ "mappingTable", MAPPING, { 3, 1, 1 } },
                      { "locationTable", LOCATION, { 4, 2, 2 } },
                      { "functionTable", FUNCTION, { 6, 3, 3 } },
                      { "linkTable", LINK, { 9, 4, 4 } },
                      { "stringTable", TEXT, { 10, 5, 5 } },
                      { "attributeTable", ATTRIBUTE, { 7, 6, 6 } },
                      { "stackTable", STACK, { 0, 0, 7 } }),
  [VALUE_TYPE] = MEMBERS ({ "typeStrindex", INTEGER, SAME (1) },
                          { "unitStrindex", INTEGER, SAME (2) }),
  [SAMPLE] = MEMBERS ({ "stackIndex", INTEGER, SAME (1) },
                      { "locationsStartIndex", INTEGER, { 1, 1 } },
                      { "locationsLength", INTEGER, { 2, 2 } },
                      { "values", INTEGER, { 3, 3, 4 } },
                      { "value", INTEGER, { 3, 3, 4 } },
                      { "attributeIndices", INTEGER, { 4, 4, 2 } },
                      { "linkIndex", INTEGER, { 5, 5, 3 } },
                      { "timestampsUnixNano", TIME, { 6, 6, 5 } }),
  [STACK] = MEMBERS ({ "locationIndices", INTEGER, SAME (1) }),
  [LOCATION] = MEMBERS ({ "mappingIndex", INTEGER, SAME (1) },
                        { "address", INTEGER, SAME (2) },
                        { "lines", LINE, SAME (3) },
                        { "line", LINE, SAME (3) },
                        { "attributeIndices", INTEGER, { 5, 5, 4 } }),
  [LINE] = MEMBERS ({ "functionIndex", INTEGER, SAME (1) },
                    { "line", INTEGER, SAME (2) },
                    { "column", INTEGER, SAME (3) }),
  [FUNCTION] = MEMBERS ({ "nameStrindex", INTEGER, SAME (1) },
                        { "systemNameStrindex", INTEGER, SAME (2) },
                        { "filenameStrindex", INTEGER, SAME (3) }),
  [MAPPING] = MEMBERS ({ "memoryStart", INTEGER, SAME (1) },
                       { "filenameStrindex", INTEGER, SAME (4) },
                       { "attributeIndices", INTEGER, SAME (5) }),
  [LINK] = MEMBERS ({ "traceId", ID, SAME (1) }, { "spanId", ID, SAME (2) }),
  [ATTRIBUTE] = MEMBERS ({ "key", TEXT, SAME (1) },
                         { "keyStrindex", INTEGER, SAME (1) },
                         { "value", ANY_VALUE, SAME (2) }),
  [KEY_VALUE] = MEMBERS ({ "key", TEXT, SAME (1) },
                         { "value", ANY_VALUE, SAME (2) },
                         { "keyStrindex", INTEGER, SAME (3) }),
  [ANY_VALUE] = MEMBERS ({ "stringValue", TEXT, SAME (1) },
                         { "boolValue", INTEGER, SAME (2) },
                         { "intValue", INTEGER, SAME (3) },
                         { "doubleValue", REAL, SAME (4) },
                         { "arrayValue", ARRAY, SAME (5) },
                         { "kvlistValue", MAP, SAME (6) },
                         { "bytesValue", BINARY, SAME (7) },
                         { "stringValueStrindex", INTEGER, SAME (8) }),
  [ARRAY] = MEMBERS ({ "values", ANY_VALUE, SAME (1) }),
  [MAP] = MEMBERS ({ "values", KEY_VALUE, SAME (1) }),
};
// clang-format on

typedef struct
{
  TrcWriter *out;
  const TrcOtlpLayout *layout;
  guint column; /* of Member.numbers */
} Transcoder;

/* Whether a key is `camel`, as it is or in snake case. */
static gboolean
is_key (const char *key, const char *camel)
{
  for (; *camel != '\0'; key++, camel++)
    if (*key != *camel && !(*key++ == '_' && *key != '\0' && g_ascii_toupper (*key) == *camel))
      return FALSE;
  return *key == '\0';
}

static JsonNode *
find (JsonNode *node, const char *camel)
{
  JsonObjectIter iter;
  const char *key;
  JsonNode *value;

  if (node != NULL && JSON_NODE_HOLDS_ARRAY (node))
    node = json_array_get_length (json_node_get_array (node)) > 0
               ? json_array_get_element (json_node_get_array (node), 0)
               : NULL;
  if (node == NULL || !JSON_NODE_HOLDS_OBJECT (node))
    return NULL;

  json_object_iter_init (&iter, json_node_get_object (node));
  while (json_object_iter_next (&iter, &key, &value))
    if (is_key (key, camel) && !JSON_NODE_HOLDS_NULL (value))
      return value;
  return NULL;
}

/* 64-bit numbers come as strings, and must not pass through a double. */
static gboolean
read_integer (JsonNode *node, guint64 *value)
{
  const char *text = json_node_get_string (node);
  double real = json_node_get_double (node);
  gint64 negative = 0;

  *value = (guint64) json_node_get_int (node);
  if (text == NULL)
    return json_node_get_value_type (node) != G_TYPE_DOUBLE ||
           (real == floor (real) && fabs (real) < 0x1p53);
  if (*text != '-')
    return g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, value, NULL);
  if (!g_ascii_string_to_signed (text, 10, G_MININT64, 0, &negative, NULL))
    return FALSE;
  *value = (guint64) negative;
  return TRUE;
}

/* Ids are in hex, except from generic printers, which use base64 for all bytes. */
static void
write_binary (TrcWriter *out, guint32 number, const char *text, gboolean may_be_hex)
{
  gsize size = strlen (text);
  g_autofree guint8 *bytes = NULL;

  if (may_be_hex && (size == 16 || size == 32) && strspn (text, "0123456789abcdefABCDEF") == size)
    {
      bytes = g_malloc (size /= 2);
      for (gsize i = 0; i < size; i++)
        bytes[i] = (guint8) (g_ascii_xdigit_value (text[2 * i]) << 4 |
                             g_ascii_xdigit_value (text[2 * i + 1]));
    }
  else
    bytes = g_base64_decode (text, &size);
  trc_writer_add_bytes (out, number, bytes, size);
}

static gboolean
write_scalar (Transcoder *self, Type type, guint32 number, JsonNode *node)
{
  const char *text = json_node_get_string (node);
  guint64 value = 0;

  if (type == REAL)
    {
      double real = text != NULL ? g_ascii_strtod (text, NULL) : json_node_get_double (node);

      memcpy (&value, &real, sizeof value);
    }
  else if (type <= TIME ? !read_integer (node, &value) : text == NULL)
    return FALSE;

  if (type == TEXT)
    trc_writer_add_bytes (self->out, number, text, strlen (text));
  else if (type == ID || type == BINARY)
    write_binary (self->out, number, text, type == ID);
  else if (type == REAL || (type == TIME && self->layout->time_type == TRC_WIRE_FIXED64))
    trc_writer_add_fixed64 (self->out, number, value);
  else
    trc_writer_add_varint (self->out, number, value);
  return TRUE;
}

/* These two recurse only as deep as the document nests, which was checked against
 * TRC_MAX_JSON_DEPTH. */
// NOLINTBEGIN(misc-no-recursion)
static gboolean write_members (Transcoder *self, Type type, JsonObject *object, GError **error);

static gboolean
write_value (Transcoder *self, const Member *member, JsonNode *node, GError **error)
{
  guint32 number = member->numbers[self->column];

  if (member->type >= DATA && JSON_NODE_HOLDS_OBJECT (node))
    {
      gsize start = trc_writer_begin (self->out, number);

      if (!write_members (self, member->type, json_node_get_object (node), error) ||
          (member->type == PROFILE && self->layout->tables_in_profile &&
           !write_members (self, TABLES, json_node_get_object (node), error)))
        return FALSE;
      trc_writer_end (self->out, start);
      return TRUE;
    }
  return (member->type < DATA && JSON_NODE_HOLDS_VALUE (node) &&
          write_scalar (self, member->type, number, node)) ||
         trc_fail (error, G_IO_ERROR_INVALID_DATA, _ ("“%s” has a value of the wrong kind"),
                   member->key);
}

static gboolean
write_members (Transcoder *self, Type type, JsonObject *object, GError **error)
{
  JsonObjectIter iter;
  const char *key;
  JsonNode *node;

  json_object_iter_init (&iter, object);
  while (json_object_iter_next (&iter, &key, &node))
    {
      JsonArray *array = JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
      const Member *member = schema[type];

      while (member->key != NULL && !is_key (key, member->key))
        member++;
      if (member->numbers[self->column] == 0 || JSON_NODE_HOLDS_NULL (node))
        continue;
      for (guint i = 0; i < (array != NULL ? json_array_get_length (array) : 1); i++)
        if (!write_value (self, member, array != NULL ? json_array_get_element (array, i) : node,
                          error))
          return FALSE;
    }
  return TRUE;
}
// NOLINTEND(misc-no-recursion)

const TrcOtlpLayout *
trc_otlp_transcode_json (const char *text, gsize size, TrcWriter *message, GError **error)
{
  static const TrcOtlpVersion versions[] = { TRC_OTLP_1_5, TRC_OTLP_1_7, TRC_OTLP_1_10 };
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) local_error = NULL;
  JsonNode *root, *dictionary, *profile;
  Transcoder self = { message };

  if (!json_parser_load_from_data (parser, text, (gssize) size, &local_error))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("The JSON is not valid: %s"),
                   local_error->message);
      return NULL;
    }

  root = json_parser_get_root (parser);
  dictionary = find (root, "dictionary");
  profile = find (find (find (root, "resourceProfiles"), "scopeProfiles"), "profiles");
  if (find (profile, "profile") != NULL || find (root, "stringTable") != NULL)
    {
      trc_otlp_refuse_layout (find (profile, "profile") != NULL ? "1.3" : "1.6", error);
      return NULL;
    }

  self.column = dictionary == NULL ? 0 : find (dictionary, "stackTable") == NULL ? 1 : 2;
  self.layout = &trc_otlp_layouts[versions[self.column]];
  if (root != NULL && JSON_NODE_HOLDS_OBJECT (root) &&
      !write_members (&self, DATA, json_node_get_object (root), error))
    return NULL;
  if (message->out_of_memory)
    trc_set_memory_error (error);
  return message->out_of_memory ? NULL : self.layout;
}
