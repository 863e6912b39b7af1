/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

G_DECLARE_FINAL_TYPE (TrcList, trc_list, TRC, LIST, GObject)

struct _TrcList
{
  GObject parent_instance;
  GType item_type;
  guint n_items;
  TrcItemFunc make_item;
  TrcModel *model;
  gconstpointer data;
  GPtrArray *objects; /* the items, where they are not made */
};

static GType
trc_list_get_item_type (GListModel *list)
{
  return TRC_LIST (list)->item_type;
}

static guint
trc_list_get_n_items (GListModel *list)
{
  return TRC_LIST (list)->n_items;
}

static gpointer
trc_list_get_item (GListModel *list, guint position)
{
  TrcList *self = TRC_LIST (list);

  return position < self->n_items ? self->make_item (self->model, self->data, position) : NULL;
}

static void
list_model_iface_init (GListModelInterface *iface)
{
  iface->get_item_type = trc_list_get_item_type;
  iface->get_n_items = trc_list_get_n_items;
  iface->get_item = trc_list_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcList,
                               trc_list,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_iface_init))

static void
trc_list_finalize (GObject *object)
{
  g_clear_pointer (&TRC_LIST (object)->model, trc_model_unref);
  g_clear_pointer (&TRC_LIST (object)->objects, g_ptr_array_unref);
  G_OBJECT_CLASS (trc_list_parent_class)->finalize (object);
}

static void
trc_list_class_init (TrcListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_list_finalize;
}

static void
trc_list_init (TrcList *self)
{
  self->item_type = G_TYPE_OBJECT;
}

GListModel *
trc_list_new (GType item_type,
              gsize n_items,
              TrcItemFunc make_item,
              TrcModel *model,
              gconstpointer data)
{
  TrcList *self = g_object_new (trc_list_get_type (), NULL);

  self->item_type = item_type;
  self->n_items = (guint) MIN (n_items, G_MAXUINT);
  self->make_item = make_item;
  self->model = model != NULL ? trc_model_ref (model) : NULL;
  self->data = data;
  return G_LIST_MODEL (self);
}

static gpointer
ref_object (TrcModel *model, gconstpointer objects, guint position)
{
  return g_object_ref (((const GPtrArray *) objects)->pdata[position]);
}

GListModel *
trc_list_new_for_objects (GType item_type, GPtrArray *objects)
{
  GListModel *list = trc_list_new (item_type, objects->len, ref_object, NULL, objects);

  TRC_LIST (list)->objects = g_ptr_array_ref (objects);
  return list;
}
