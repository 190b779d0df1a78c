import { z } from 'zod';
import { Project } from '../project.ts';
import { type Endpoints, InProject, NoInput } from './endpoint.ts';

const Named = z.string().min(1).describe("A project's name or path");
const OfProject = z.object({ project: Named, cwd: InProject.shape.cwd.describe('Where a relative path starts') });
const Projects = z.object({ projects: z.array(Project) });

export const projectEndpoints = {
  'GET /v1/projects': { summary: 'List the projects', input: NoInput, output: Projects },
  'POST /v1/projects/merge': {
    summary: 'Make a project, with its sessions and lessons, part of another',
    input: OfProject.extend({ into: Named }).strict(),
    output: Project,
  },
  'POST /v1/projects/unmerge': {
    summary: 'Take back every merge into a project, and list what it falls into',
    input: OfProject.strict(),
    output: Projects,
  },
} satisfies Endpoints;
